import { addBatch, EMPTY_SHARD } from "../../src/counters/tally/shard";
import { createWorld, encodeJson, World } from "../../src/testing";
import { requestCount, times, valueOf } from "../support/harness";
import { addCounting, shardIn, summaryIn, totalIn, visit } from "./support";

const ONE = new Map([["sum", 1]]);

/** Each of `count` new servers adds 1 every 5 s for a minute, and then shuts down. */
function rush(world: World, count: number): void {
	const fleet = times(count, () => addCounting(world));
	for (const _ of $range(1, 12)) {
		for (const { kills } of fleet) kills.add();
		world.advance(5);
	}
	for (const { server } of fleet) server.beginShutdown();
	world.advance(30);
}

export = () => {
	it("stays on one shard for a small fleet", () => {
		const world = createWorld();
		rush(world, 15);
		expect(totalIn(world)).to.equal(180);
		expect(summaryIn(world).reach).to.equal(0);
	});

	it("spreads out as the fleet grows and draws in once it has gone, with the total exact throughout", () => {
		const world = createWorld({ otherUsers: 10_000 });
		rush(world, 150);
		expect(totalIn(world)).to.equal(1800);
		assert(summaryIn(world).level > 0);

		world.advance(700);
		expect(totalIn(world)).to.equal(1800);
		expect(summaryIn(world).level).to.equal(0);
		const { writes } = shardIn(world);
		visit(world);
		expect(shardIn(world).writes).to.equal(writes + 1);
		world.advance(130);
		expect(totalIn(world)).to.equal(1801);

		world.advance(20);
		const { server, kills, run } = addCounting(world);
		expect(valueOf(run(() => kills.get()))).to.equal(1801);
		expect(server.counters.requests.GetAsync).to.equal(2);
	});

	it("gives most readers the total for one request", () => {
		const world = createWorld({ otherUsers: 10_000 });
		rush(world, 100);
		expect(totalIn(world)).to.equal(1200);
		const { server, kills, run } = addCounting(world);
		expect(valueOf(run(() => kills.get()))).to.equal(1200);
		expect(requestCount(server)).to.equal(1);
	});

	it("finds a write that reaches a shard long after the fleet has left it", () => {
		const world = createWorld({ otherUsers: 10_000 });
		const { server, kills } = addCounting(world);
		server.setFaults({ writes: { failBefore: 1 } });
		kills.add(10_000);
		world.advance(15);
		server.setFaults();
		server.startOutage();
		rush(world, 100);
		world.advance(150);
		expect(totalIn(world)).to.equal(1200);
		server.endOutage();
		world.advance(300);
		expect(totalIn(world)).to.equal(11_200);
		assert(shardIn(world).amounts.get("sum")! >= 10_000 && summaryIn(world).reach > 0);
	});

	it("keeps a shard small as servers come and go for years", () => {
		let shard = EMPTY_SHARD;
		for (const index of $range(1, 2000)) shard = addBatch(shard, index * 86_400, `server${index}`, ONE);
		expect(shard.amounts.get("sum")).to.equal(2000);
		assert(encodeJson(shard).size() < 1500);
		for (const index of $range(1, 1000)) shard = addBatch(shard, 2001 * 86_400, `rushed${index}`, ONE);
		assert(encodeJson(shard).size() < 10_000);
	});
};
