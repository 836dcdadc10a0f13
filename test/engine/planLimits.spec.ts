import { planLimits } from "../../src";
import { REQUEST_TYPES } from "../../src/shared/limits";
import { createWorld } from "../../src/testing";
import { assertSame, assertThrows, setUp } from "../support/harness";

export = () => {
	it("shares out the experience's limits", () => {
		const plan = planLimits({ servers: 10, players: 200, lifetimeUsers: 5000 });
		expect(plan.experience.StandardWrite).to.equal(4300);
		expect(plan.openCloud.StandardWrite).to.equal(430);
		assertSame(plan.rateLimits.StandardWrite, { base: 27, perPlayer: 18 });
		expect(plan.storageBytes).to.equal(5_500_000_000);
	});

	it("keeps any fleet and its Open Cloud share inside the limits, with figures that start accepts", () => {
		const { random } = createWorld({ seed: 3 });
		const { library } = setUp();
		for (const _ of $range(1, 300)) {
			const servers = 1 + math.floor(random() ** 3 * 5000);
			const players = math.floor(random() * servers * 100);
			const plan = planLimits({ servers, players, openCloudShare: random() * 0.9 });
			library.start({ rateLimits: plan.rateLimits });
			for (const requestType of REQUEST_TYPES) {
				const { base, perPlayer } = plan.rateLimits[requestType];
				const total = base * servers + perPlayer * players + plan.openCloud[requestType];
				expect(total <= plan.experience[requestType]).to.equal(true);
			}
		}
	});

	it("leaves a large fleet's empty servers some budget", () => {
		expect(planLimits({ servers: 1000, players: 20_000 }).rateLimits.StandardWrite.base > 0).to.equal(true);
	});

	it("names a wrong figure", () => {
		assertThrows(() => planLimits({ servers: 0, players: 1 }), "servers must be a whole number, 1 or more");
		assertThrows(() => planLimits({ servers: 1, players: 1, openCloudShare: 1 }), "openCloudShare");
	});
};
