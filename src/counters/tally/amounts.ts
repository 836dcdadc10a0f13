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
	// The first part is usually most of the sum, and cloning it is far quicker than adding it.
	const sum: Amounts = parts.isEmpty() ? new Map() : table.clone(parts[0]);
	for (const index of $range(1, parts.size() - 1))
		for (const [name, delta] of parts[index]) addAmount(sum, name, delta);
	return sum;
}
