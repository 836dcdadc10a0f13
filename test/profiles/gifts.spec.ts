import type { Profile } from "../../src";
import type { ProfileRecord } from "../../src/shared/profileFormat";
import type { World } from "../../src/testing";
import { assertSame, errorOf, times, valueOf } from "../support/harness";
import { addGame, Data, earn, setUpGames } from "./support";

const RECEIVER = { store: "Players", key: 2 };

function give(giver: Profile<Data>, coins = 10, key = 2) {
	return giver.give(key, coins, (data) => ({ ...data, coins: data.coins - coins }));
}

/** The coins of giver and receiver, once each has been back to a healthy server. */
function settle(world: World): number[] {
	const { run, profiles } = addGame(world);
	return [1, 2].map((key) => {
		const profile = valueOf(run(() => profiles.load(key)));
		world.advance(40);
		valueOf(run(() => profile.release()));
		return profile.get().coins;
	});
}

function recordOf(world: World, key: number): ProfileRecord {
	return world.backend.read({ store: "Players", key })?.value as ProfileRecord;
}

export = () => {
	it("reaches a player who is offline, here or on another server", () => {
		const { world, a, b } = setUpGames();
		const giver = a.load();
		const online = [valueOf(a.run(() => a.profiles.load(3))), valueOf(b.run(() => b.profiles.load(4)))];
		for (const key of [1, 2, 3, 4]) valueOf(a.run(() => give(giver, 10, key)));
		expect(recordOf(world, 2).inbox?.size()).to.equal(1);
		world.advance(3);
		assertSame(
			[online.map((profile) => profile.get().coins), settle(world)],
			[
				[10, 10],
				[-30, 10],
			],
		);
	});

	it("changes nothing when the key, the message or the payment is wrong, or the payment cancels", () => {
		const { world, a } = setUpGames();
		const giver = a.load();
		const pay = (data: Data) => ({ coins: data.coins - 1 });
		errorOf(
			a.run(() => giver.give("", 1, pay as never)),
			"invalidKey",
		);
		errorOf(
			a.run(() => giver.give(2, "x".rep(3000), pay as never)),
			"invalidValue",
		);
		errorOf(
			a.run(() => giver.give(2, undefined, pay as never)),
			"invalidValue",
		);
		errorOf(
			a.run(() => giver.give(2, 1, () => error("oops"))),
			"transformFailed",
		);
		const cancelled = a.run(() => giver.give(2, 1, () => undefined));
		world.advance(10);
		assertSame(
			[cancelled.ok && cancelled.cancelled, giver.get(), world.backend.commits.size()],
			[true, { coins: 0 }, 1],
		);
	});

	it("is paid for and arrives once, or neither, after a crash at any moment", () => {
		for (const seconds of [0, 0.2, 0.26, 0.35, 0.5, 0.56, 0.7, 3]) {
			const { world, a } = setUpGames();
			const giver = a.load();
			const given = a.launch(() => give(giver));
			world.advance(seconds);
			a.server.crash();
			const [paid, got] = settle(world);
			assertSame([paid + got, got === 10 || (got === 0 && given.result === undefined)], [0, true]);
		}
	});

	it("arrives once through a 70 s outage that begins at any moment", () => {
		for (const seconds of [0, 0.26, 0.4, 0.56]) {
			const { world, a } = setUpGames();
			const giver = a.load();
			a.launch(() => give(giver));
			world.advance(seconds);
			world.startOutage("all", 70);
			world.advance(100);
			expect(recordOf(world, 2).inbox?.size()).to.equal(1);
			assertSame(settle(world), [-10, 10]);
		}
	});

	it("waits for room in a full inbox", () => {
		const { world, a, b } = setUpGames();
		times(100, () => b.launch(() => b.profiles.send(2, 1)));
		const giver = a.load();
		valueOf(a.run(() => give(giver)));
		world.advance(600);
		const receiver = valueOf(b.run(() => b.profiles.load(2)));
		world.advance(150);
		expect(receiver.get().coins).to.equal(110);
	});

	it("is remembered for as long as its giver could send it again, however late that is, and no longer", () => {
		const { world, a, b } = setUpGames();
		const giver = a.load();
		a.server.failNext({ ...RECEIVER, method: "UpdateAsync", fault: "hangAfterCommit" });
		a.launch(() => give(giver));
		world.advance(2);
		a.server.crash();
		const receiver = valueOf(b.run(() => b.profiles.load(2)));
		world.advance(60 * 24 * 3600);
		valueOf(b.run(() => receiver.release()));
		expect(recordOf(world, 2).received).to.be.ok();
		assertSame(settle(world), [-10, 10]);
		assertSame([recordOf(world, 1).gifts, recordOf(world, 2).received], []);
	});

	it("is not sent again by a holder that comes back after the receiver has forgotten it", () => {
		const { world, a } = setUpGames();
		const giver = a.load();
		const slow = a.server.holdNext({ ...RECEIVER, method: "UpdateAsync", trip: "read" });
		a.launch(() => give(giver));
		while (!slow.isHeld()) world.advance(0.05);
		a.server.startOutage("all", 200);
		assertSame([settle(world), recordOf(world, 2).received], [[-10, 10]]);
		world.advance(400);
		assertSame(settle(world), [-10, 10]);
	});

	it("loses nothing when a 300 KB profile gets 20 a minute", () => {
		const { world, a, b } = setUpGames({ otherUsers: 100 }, {}, { players: 20 });
		const receiver = valueOf(a.run(() => a.profiles.load(2)));
		valueOf(receiver.edit((data) => (data.pet = "x".rep(300_000))));
		for (const key of $range(101, 160)) {
			b.launch(() => valueOf(give(valueOf(b.profiles.load(key)), 1)));
			earn(receiver, 1000);
			world.advance(3);
		}
		valueOf(a.run(() => receiver.release()));
		const later = addGame(world);
		const moved = valueOf(later.run(() => later.profiles.load(2)));
		world.advance(600);
		expect(moved.get().coins).to.equal(60_060);
	});
};
