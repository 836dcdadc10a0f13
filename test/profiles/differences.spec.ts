import { isProblem } from "../../src/engine/problem";
import { ChangeLog, toLine } from "../../src/profiles/data/changeLog";
import { reseal, Resealed, seal } from "../../src/profiles/data/reseal";
import { applyEntry } from "../../src/profiles/record/applyEntry";
import type { JournalEntry } from "../../src/shared/journalFormat";
import { createWorld, decodeJson, encodeJson } from "../../src/testing";
import { copyValue } from "../../src/validation/copy";
import { sealedBytes } from "../../src/validation/walk";
import { Dice } from "../chaos/dice";
import { assertSame, tableOf, times } from "../support/harness";

type Table = Map<unknown, unknown>;

const NAMES = ["a", "b", "c", "d", 'say "é"'];

function randomValue(dice: Dice, depth: number): defined {
	const kind = dice.whole(depth > 2 ? 2 : 0, 5);
	if (kind === 0) return times(dice.whole(0, 12), () => randomValue(dice, depth + 1));
	if (kind === 1)
		return new Map(times(dice.whole(0, 4), () => [dice.pick(NAMES), randomValue(dice, depth + 1)] as const));
	return dice.pick<defined>([0, 1, 2, 1.5, -300, true, false, "", "text\n", "x".rep(90)]);
}

/** Changes a table somewhere within `root`, as a game might. */
function mutate(dice: Dice, root: Table): void {
	const below = [...root].map(([, value]) => value as defined).filter((value) => typeIs(value, "table"));
	if (!below.isEmpty() && dice.chance(0.7)) return mutate(dice, dice.pick(below) as Table);
	const items = root as unknown as defined[];
	const at = dice.whole(0, items.size() - 1);
	const changes: (() => unknown)[] = items.isEmpty()
		? [() => root.set(dice.pick(NAMES), randomValue(dice, 0)), () => root.delete(dice.pick(NAMES))]
		: [
				() => items.push(randomValue(dice, 1)),
				() => items.insert(at, randomValue(dice, 1)),
				() => items.remove(at),
				() => items.unorderedRemove(at),
				() => (items[at] = randomValue(dice, 1)),
			];
	dice.pick(changes)();
}

function differencesOf(before: object, change: (draft: never) => unknown): Resealed {
	const draft = copyValue(before);
	change(draft as never);
	const resealed = reseal("data", before, draft, "test");
	assert(!isProblem(resealed));
	assertSame(resealed.value, draft);
	return resealed;
}

export = () => {
	it("are right on top of every earlier state, through JSON, and count what a whole walk counts", () => {
		for (const seed of $range(1, 150)) {
			const dice = new Dice(createWorld({ seed }).random);
			const states = [seal({ a: randomValue(dice, 0), b: times(6, () => randomValue(dice, 1)) }, "test")];
			const log = new ChangeLog();
			let base = 0;
			for (const revision of $range(1, 25)) {
				const { value, differences } = differencesOf(states[revision - 1], (draft) =>
					times(dice.whole(1, 3), () => [mutate(dice, draft)]),
				);
				states.push(value);
				for (const found of differences) log.add(toLine(revision, found));
				expect(sealedBytes(value)).to.equal(sealedBytes(seal(copyValue(value), "test")));
				if (dice.chance(0.1)) log.dropUpTo((base = dice.whole(base, revision)));

				const json = encodeJson({
					base,
					revision,
					differences: log.lines().map(({ difference }) => difference),
				});
				expect(json.size() <= log.bytes + 50).to.equal(true);
				const saved = dice.whole(base, revision);
				const record = {
					safeProfile: 2,
					data: states[saved],
					lock: { server: "", session: "", revision: saved },
				};
				assertSame(applyEntry(record, decodeJson(json) as JournalEntry).data, value, `seed ${seed}`);
			}
		}
	});

	it("stay small when one item of a long array comes, goes or changes", () => {
		for (const make of [(index: number) => ({ id: index }), (index: number) => index % 3]) {
			const before = seal({ items: times<defined>(5000, make) }, "test");
			const changes: ((data: { items: defined[] }) => unknown)[] = [
				({ items }) => items.remove(2),
				({ items }) => items.insert(2500, "new"),
				({ items }) => (items[4000] = "changed"),
				({ items }) => [items.shift(), items.push("newest")],
			];
			for (const change of changes) {
				const { differences } = differencesOf(before, change);
				expect(differences.reduce((sum, { bytes }) => sum + bytes, 0) < 200).to.equal(true);
			}
		}
	});

	it("refuse what a whole walk refuses, with the same path", () => {
		const cycle = new Map<string, unknown>();
		const bad = [
			print,
			math.huge,
			string.char(255),
			cycle.set("again", cycle),
			setmetatable({}, {}),
			"x".rep(3_700_000),
		];
		const places: ((value: defined) => object)[] = [
			(value) => ({ list: [1, 2, 3], named: { a: 1, b: value } }),
			(value) => ({ list: [1, value, 3], named: { a: 1 } }),
			(value) => ({ list: [1, 2, 3, value], named: { a: 1 } }),
		];
		const shapes = [
			{ list: tableOf([1, 1], [2, 2], [3, 3], ["x", 4]), named: { a: 1 } },
			{ list: tableOf([1, 1], [2, 2], [4, 4]), named: { a: 1 } },
			{ list: [1, 2, 3], named: tableOf(["a", 1], [7, 1]) },
			{ list: [1, 2, 3], named: tableOf(["a", 1], [string.char(255), 1]) },
			{ list: [1, 2, 3], named: setmetatable({ a: 1 }, {}) },
		];
		const cases: object[] = [...shapes];
		for (const value of bad) for (const place of places) cases.push(place(value));
		for (const data of cases) {
			const refusal = reseal("data", seal({ list: [1, 2, 3], named: { a: 1 } }, "test"), data, "test");
			expect(isProblem(refusal)).to.equal(true);
			assertSame(refusal, seal(data, "test"));
		}
	});
};
