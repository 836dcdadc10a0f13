import { MAX_DEPTH, MAX_VALUE_BYTES } from "../../src/shared/limits";
import { isProblem } from "../../src/engine/problem";
import { meter } from "../../src/validation/copy";
import { countBytes } from "../../src/validation/jsonBytes";
import { walk } from "../../src/validation/walk";
import { encodeJson } from "../../src/testing";
import { assertMentions, assertSame, errorOf, requestCount, setUp, tableOf, times, valueOf } from "../support/harness";

const BAD_TEXT = string.char(255);

/** The error of a set, which must have cost no request. */
function refusal(value: unknown) {
	const { server, store, run } = setUp();
	const failure = errorOf(
		run(() => store.set("key", value)),
		"invalidValue",
	);
	assert(requestCount(server) === 0, "a refused value cost a request");
	assert(typeIs(utf8.len(failure.message)[0], "number"), "the message is not valid text");
	return failure;
}

function nest(levels: number): object {
	let value = {};
	for (const _ of $range(2, levels)) value = [value];
	return value;
}

function randomValue(random: () => number, depth: number, odd: boolean): defined {
	const pick = <T extends defined>(choices: T[]): T => choices[math.floor(random() * choices.size())];
	const roll = random();
	if (odd && roll < 0.04)
		return pick<defined>([0 / 0, math.huge, BAD_TEXT, new Vector3(), print, string.char(237, 160, 128)]);
	if (depth === 0 || roll < 0.45) {
		return pick<defined>([
			true,
			false,
			0,
			-1.5e-300,
			2 ** 53,
			random(),
			"",
			"é😀",
			'"\\\n\0',
			buffer.fromstring(BAD_TEXT.rep(9)),
		]);
	}
	const value = new Map<defined, defined>();
	const isArray = random() < 0.5;
	for (const index of $range(1, math.floor(random() * 5))) {
		const plain = isArray ? index : pick(["a", "", "1", "m", "t", "ü", '"']);
		const key = odd && random() < 0.1 ? pick<defined>([0, 2, 3, 2.5, 7, "x", true, BAD_TEXT, 1]) : plain;
		value.set(key, randomValue(random, depth - 1, odd));
	}
	return value;
}

/** Buffers compare by identity, so they are swapped for their contents. */
function comparable(value: unknown): unknown {
	if (typeIs(value, "buffer")) return { buffer: buffer.tostring(value) };
	if (!typeIs(value, "table")) return value;
	return new Map([...(value as Map<defined, unknown>)].map(([key, item]) => [key, comparable(item)] as const));
}

export = () => {
	describe("a value that Roblox would refuse or change", () => {
		it("is named by its path and type", () => {
			const failure = refusal({ inv: [{ pos: new Vector3() }] });
			expect(failure.path).to.equal("inv[1].pos");
			expect(failure.code).to.equal(104);
			assertMentions(failure.message, "Store/key", "inv[1].pos", "Vector3");
			assertMentions(refusal({ "my part": new Instance("Folder") }).message, '["my part"]', "Instance");
			assertMentions(refusal([print]).message, "[1]", "function");
		});

		it("is refused with its path and size when too large", () => {
			const failure = refusal({ notes: "x".rep(5_000_000) });
			expect(failure.path).to.equal("notes");
			expect(failure.code).to.equal(105);
			assertMentions(failure.message, "5000", `${MAX_VALUE_BYTES}`);
		});

		it("is measured as JSON, escapes included, to the byte", () => {
			const { store, run } = setUp();
			expect(refusal("\0".rep(700_000)).code).to.equal(105);
			valueOf(run(() => store.set("key", "x".rep(MAX_VALUE_BYTES - 2))));
			expect(refusal("x".rep(MAX_VALUE_BYTES - 1)).code).to.equal(105);
		});

		it("is refused for bad UTF-8 in a string or a key, with a buffer suggested", () => {
			assertMentions(refusal({ pets: [{ name: BAD_TEXT }] }).message, "pets[1].name", "UTF-8", "buffer", "of 1");
			assertMentions(refusal({ pets: tableOf([BAD_TEXT, 1]) }).message, "pets", "key", "UTF-8");
		});

		it("is refused for keys that would change, with what to write instead", () => {
			assertMentions(
				refusal({ friends: new Map([[1042, true]]) }).message,
				"friends",
				"1042",
				"string",
				"tostring",
			);
			assertMentions(refusal(tableOf([1, "a"], [5000, "b"])).message, "5000", "drop", "string keys");
			assertMentions(refusal(tableOf([1, 1], [2, 2], ["x", 3])).message, '"x"', "drop", "field of its own");
			assertMentions(refusal([1, undefined, 3]).message, "gap");
			assertMentions(refusal(tableOf([true, 1])).message, "boolean");
		});

		it("is refused for a number key among names, wherever it comes in the iteration", () => {
			for (const name of "abcdefgh".split("")) {
				for (const key of [2, 3])
					assertMentions(refusal(tableOf([name, 1], ["z", 1], [key, 1])).message, "number key");
			}
		});

		it("is refused for nil, numbers that are not finite, and metatables", () => {
			assertMentions(refusal(undefined).message, "remove");
			for (const number of [0 / 0, math.huge, -math.huge]) expect(refusal({ number }).path).to.equal("number");
			assertMentions(refusal({ pet: setmetatable({}, {}) }).message, "pet", "metatable");
		});

		it("is refused for a cycle, at the place where it closes", () => {
			const owner: { pets: object[] } = { pets: [] };
			owner.pets.push({ owner });
			const failure = refusal(owner);
			expect(failure.path).to.equal("pets[1].owner");
			assertMentions(failure.message, "cycle");
		});

		it("is refused past the nesting limit, and stored at it", () => {
			const { store, run } = setUp();
			valueOf(run(() => store.set("key", nest(MAX_DEPTH))));
			assertMentions(refusal(nest(MAX_DEPTH + 1)).message, `${MAX_DEPTH}`);
			const shared = { tall: nest(100), padding: "x".rep(5000) };
			let buried: object = shared;
			for (const _ of $range(1, 40)) buried = [buried];
			assertMentions(refusal([shared, buried]).message, `${MAX_DEPTH}`);
		});

		it("is refused with little work when one subtree is shared many times over", () => {
			let value: object = [1];
			for (const _ of $range(1, 80)) value = [value, value];
			const before = meter.visited;
			expect(refusal(value).code).to.equal(105);
			expect(meter.visited - before < 20_000).to.equal(true);
		});

		it("is refused from a transform too, with no write", () => {
			const { world, store, run } = setUp();
			expect(
				errorOf(
					run(() => store.update("key", () => ({ a: [BAD_TEXT] }))),
					"invalidValue",
				).path,
			).to.equal("a[1]");
			expect(world.backend.commits.size()).to.equal(0);
		});
	});

	describe("random values", () => {
		for (const odd of [false, true]) {
			it(odd ? "are accepted only if they come back unchanged" : "of ordinary kinds are always accepted", () => {
				const { world, store, run } = setUp({ seed: 5, otherUsers: 1000 }, { players: 50 });
				let accepted = 0;
				for (const index of $range(1, 600)) {
					const value = randomValue(world.random, 4, odd);
					const result = run(() => store.set(index, value));
					if (!result.ok) {
						// The module must have refused it, and not the engine.
						expect(errorOf(result, "invalidValue").cause).to.equal(undefined);
						continue;
					}
					accepted += 1;
					assertSame(comparable(valueOf(run(() => store.get(index)))), comparable(value));
				}
				expect(odd ? accepted > 200 && accepted < 550 : accepted === 600).to.equal(true);
			});
		}

		it("take as much JSON as a count says, give or take its slack", () => {
			const { world } = setUp({ seed: 7 });
			const edges = [0, -0, 9, 10, -10, 1e15 - 1, 1e15, 2 ** 53, -1.2345678901234567e-300, {}, { 'a"\n': "\0" }];
			for (const value of [...edges, ...times(600, () => randomValue(world.random, 4, false))]) {
				const { most, slack } = countBytes(value);
				const json = encodeJson(value);
				assert(json.size() <= most && json.size() >= most - slack, `${most} less ${slack} for ${json}`);
			}
		});

		it("take no more JSON than a sealing walk counts", () => {
			const { world } = setUp({ seed: 6 });
			for (const value of times(600, () => randomValue(world.random, 4, false))) {
				const sealed = walk(value, math.huge, "test");
				expect(!isProblem(sealed) && sealed.bytes >= encodeJson(value).size()).to.equal(true);
			}
		});
	});
};
