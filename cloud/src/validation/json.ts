/** What Open Cloud can hold. `null` occurs inside buffers, and where a game saved an array with a hole. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
	[name: string]: Json;
}

export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
	return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Roblox writes what JSON lacks as `{"m":null,"t":tag,...}`. */
export function tagOf(value: unknown): Json | undefined {
	return isObject(value) && value.m === null ? value.t : undefined;
}

/** Whether the game sees a table. */
export function isTable(value: unknown): value is Json[] | JsonObject {
	return typeof value === "object" && value !== null && tagOf(value) === undefined;
}

/** The size of a value as Open Cloud counts it, which is with a space after each `:` and `,` between the parts. */
export function openCloudBytes(value: Json): number {
	const spaces = (part: Json): number => {
		if (typeof part !== "object" || part === null) return 0;
		const items = Object.values(part);
		const own = Math.max(items.length - 1, 0) + (Array.isArray(part) ? 0 : items.length);
		return items.reduce<number>((sum, item) => sum + spaces(item), own);
	};
	return jsonBytes(value) + spaces(value);
}

export function jsonBytes(value: unknown): number {
	return Buffer.byteLength(JSON.stringify(value));
}

/** Spells a path as JavaScript would, so arrays count from 0: `inventory[3].position`. */
export function formatPath(path: Path): string {
	const steps = path.map((step, index) => {
		if (typeof step === "number" || !/^[A-Za-z_]\w*$/.test(step)) return `[${JSON.stringify(step)}]`;
		return index === 0 ? step : `.${step}`;
	});
	return steps.join("");
}
