import { createLibrary } from "../../src/library";
import { MAX_VALUE_BYTES } from "../../src/shared/limits";
import { createWorld, encodeJson } from "../../src/testing";
import { assertSame, errorOf, times, valueOf } from "../support/harness";

function setUpCounting() {
	const world = createWorld({ otherUsers: 1000 });
	const server = world.addServer({ players: 30 });
	let encodes = 0;
	const jsonEncode = (value: unknown) => {
		encodes += 1;
		return server.platform.jsonEncode(value);
	};
	const library = server.asModule(() => createLibrary({ ...server.platform, jsonEncode }));
	const encodesIn = (work: () => unknown) => {
		encodes = 0;
		server.run(work);
		return encodes;
	};
	return { world, server, library, store: library.getStore("Store"), encodesIn };
}

/** About 50 bytes each, with a fraction that a count takes for far longer than it is. */
const items = (count: number) => times(count, (id) => ({ id, name: "sword of the north", wear: 0.1 }));

export = () => {
	describe("JSONEncode", () => {
		it("is not run for ordinary reads and writes", () => {
			const { world, library, store, encodesIn } = setUpCounting();
			world.backend.plant({ store: "Store", key: "key" }, items(2000));
			const calls = [
				() => store.get("key"),
				() => store.update("key", (old) => old),
				() => store.set("key", items(2000)),
				() => store.increment("number"),
				() => library.getOrderedStore("Board").keepHighest("key", 5),
				() => store.remove("key"),
			];
			for (const call of calls) expect(encodesIn(() => assert(call().ok))).to.equal(0);
		});

		it("is not run in the life of a profile of 100 KB", () => {
			const { server, library, encodesIn } = setUpCounting();
			const profiles = library.getProfiles("Players", { template: () => ({ coins: 0, items: items(2000) }) });
			const encodes = encodesIn(() => {
				const profile = valueOf(profiles.load(1));
				for (const _ of $range(1, 200)) {
					valueOf(profile.edit((data) => (data.coins += 1)));
					server.task.wait(1);
				}
				valueOf(profile.release());
			});
			expect(encodes).to.equal(0);
		});

		it("is run once for a value that could be over the limit, which it holds to the byte", () => {
			const { store, encodesIn } = setUpCounting();
			const fitting = ["x".rep(MAX_VALUE_BYTES - 8), 0.1];
			expect(encodeJson(fitting).size()).to.equal(MAX_VALUE_BYTES);
			expect(encodesIn(() => valueOf(store.set("key", fitting)))).to.equal(1);
			expect(encodesIn(() => errorOf(store.set("other", [fitting[0], 0.25]), "invalidValue"))).to.equal(1);
		});

		it("is run for metadata once to check it and once to fit the trail, however many fields it has", () => {
			const { store, encodesIn } = setUpCounting();
			expect(encodesIn(() => valueOf(store.set("key", 1, { metadata: { a: 1, b: 2, c: [3] } })))).to.equal(2);
		});

		it("keeps a busy key's writes from being either refused or held back", () => {
			const { world, server, store, encodesIn } = setUpCounting();
			// 35 of these fit in a minute, but 16 would by their count.
			const value = times(10_000, () => 0.1234567);
			const encodes = encodesIn(() => times(35, () => valueOf(store.set("key", value))!));
			assert(world.now() < 20 && encodes <= 35, `${encodes} encodes in ${world.now()} s`);
			server.run(() => times(50, () => valueOf(store.set("key", value, { timeout: 120 }))!));
			assertSame([world.now() > 60, server.counters.throttled.key], [true, 0]);
		});

		it("does the same for its reads, and measures one version once", () => {
			const { world, server, store, encodesIn } = setUpCounting();
			server.run(() =>
				valueOf(
					store.set(
						"key",
						times(10_000, () => 0.1234567),
					),
				),
			);
			expect(encodesIn(() => times(200, () => store.get("key").ok))).to.equal(1);
			expect(world.now() < 40).to.equal(true);
			server.run(() => times(100, () => valueOf(store.get("key", { timeout: 120 })) !== undefined));
			expect(server.counters.throttled.key).to.equal(0);
		});
	});
};
