function digits(value: number, most: number): string {
	return value.toLocaleString("en-US", { maximumSignificantDigits: most });
}

export function count(value: number): string {
	return Math.round(value).toLocaleString("en-US");
}

export function rate(perSecond: number): string {
	return `${perSecond.toFixed(1)}/s`;
}

export function duration(seconds: number): string {
	if (seconds === 0 || seconds >= 0.1) return `${digits(seconds, 3)} s`;
	if (seconds < 1e-6) return `${digits(seconds * 1e9, 2)} ns`;
	return seconds >= 0.001 ? `${digits(seconds * 1e3, 3)} ms` : `${digits(seconds * 1e6, 3)} µs`;
}

export function times(ratio: number): string {
	return ratio < 10 ? `${ratio.toFixed(2)}x` : `${count(ratio)}x`;
}

/** Rounds down near 100%, so that a share that is short of the whole never looks like the whole. */
export function percent(fraction: number): string {
	return `${fraction > 0.99 && fraction < 1 ? Math.floor(fraction * 1000) / 10 : digits(fraction * 100, 3)}%`;
}

export function size(bytes: number): string {
	if (Math.abs(bytes) >= 1e6) return `${digits(bytes / 1e6, 3)} MB`;
	return Math.abs(bytes) >= 1e3 ? `${digits(bytes / 1e3, 3)} KB` : `${count(bytes)} B`;
}
