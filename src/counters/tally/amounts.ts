import { t } from "@rbxts/t";

/** Sums by name. A counter has one, and a leaderboard one for each band of scores. A sum of 0 is left out. */
export type Amounts = Map<string, number>;

export const isAmounts = t.map(t.string, t.number);

export function addAmount(amounts: Amounts, name: string, delta: number): void {
	const sum = (amounts.get(name) ?? 0) + delta;
	if (sum === 0) amounts.delete(name);
	else amounts.set(name, sum);
}

export function sumOf(parts: readonly Amounts[]): Amounts {
	const sum: Amounts = new Map();
	for (const part of parts) for (const [name, delta] of part) addAmount(sum, name, delta);
	return sum;
}
