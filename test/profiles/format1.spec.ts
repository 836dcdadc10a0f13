import { createWorld, decodeJson } from "../../src/testing";
import { FORMAT_1 } from "../fixtures/format1";
import { addServer, assertSame, valueOf } from "../support/harness";

const TEMPLATE = { coins: 0, bag: { sword: 1 }, list: ["map"], bytes: buffer.fromstring("abc") };
const STARTER = { ...TEMPLATE, bytes: "abc" };

/** The game that wrote the fixtures, with this version of the library. */
function setUpOldKeys() {
	const world = createWorld();
	for (const [key, { json, userIds, metadata }] of pairs(FORMAT_1)) {
		world.backend.plant({ store: key === "plain" ? "Store" : "Players", key }, decodeJson(json), {
			userIds,
			metadata,
		});
	}
	for (const key of ["erased", "imported"]) world.backend.plant({ store: "Old", key }, { coins: 999 });
	const host = addServer(world);
	const profiles = host.library.getProfiles("Players", {
		template: TEMPLATE,
		migrations: [() => error("this migration has run already")],
		onMessage: (data, coins) => ({ ...data, coins: data.coins + (coins as number) }),
		importFrom: { library: "plain", store: "Old" },
	});
	return { world, ...host, profiles };
}

export = () => {
	const expected = {
		released: { data: { ...STARTER, coins: 105, bag: {} }, purchases: ["paid"] },
		held: { data: { ...STARTER, coins: 3 }, purchases: [] },
		wanted: { data: STARTER, purchases: [] },
		mailOnly: { data: { ...STARTER, coins: 5 }, purchases: [] },
		erased: { data: STARTER, purchases: [] },
		imported: {
			data: { ...STARTER, coins: 12, PurchaseIdCache: ["old"], MetaTags: { vip: true } },
			purchases: ["old"],
		},
	};
	for (const [key, { data, purchases }] of pairs(expected)) {
		it(`opens whole: ${key}`, () => {
			const { world, run, profiles } = setUpOldKeys();
			for (const _ of $range(1, 2)) {
				const profile = valueOf(run(() => profiles.load(key)));
				for (const id of purchases) valueOf(run(() => profile.grant(id, () => error("granted twice"))));
				assertSame({ ...profile.get(), bytes: buffer.tostring(profile.get().bytes) }, data);
				valueOf(run(() => profile.release()));
			}
			const stored = world.backend.read({ store: "Players", key })!;
			assertSame(
				[(stored.value as { safeProfile: number }).safeProfile, stored.userIds],
				[2, FORMAT_1[key].userIds],
			);
			expect(world.now() < 25).to.equal(true);
		});
	}

	it("carries on a trail", () => {
		const { world, server, run, store } = setUpOldKeys();
		server.failNext({ method: "UpdateAsync", fault: "lostReply" });
		valueOf(run(() => store.update("plain", (old) => ({ n: (old as { n: number }).n + 1 }))));
		const { value, metadata, userIds } = world.backend.read({ store: "Store", key: "plain" })!;
		assertSame([value, userIds, metadata.by], [{ n: 3 }, [1], "admin"]);
		expect((metadata._sd as string).sub(1, -7)).to.equal(FORMAT_1.plain.metadata._sd);
	});

	it("leaves a held record in format 1 when it is sent mail, and waits for as long as its holder writes", () => {
		const { world, run, launch, profiles } = setUpOldKeys();
		const address = { store: "Players", key: "held" };
		const stored = () => world.backend.read(address)!.value as { safeProfile: number; lock: { session: string } };
		valueOf(run(() => profiles.send("held", 1)));
		const loading = launch(() => profiles.load("held", { timeout: 100 }));
		for (const writes of $range(2, 5)) {
			world.advance(15);
			assertSame([stored().safeProfile, stored().lock.session], [1, "SysBei688F3j"]);
			world.backend.plant(address, { ...stored(), lock: { ...stored().lock, writes } });
		}
		world.advance(25);
		expect(valueOf(loading.result).get().coins).to.equal(4);
	});
};
