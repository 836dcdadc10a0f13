// What recordings of a live server show, and only the host can give a script.
import { HttpService } from "@rbxts/services";
import { assertSame, KEY, setUp } from "../simulator/support";
import { CAN_LOAD_ON_SERVERS } from "../support/peers";

// @rbxts/types leaves the legacy functions out, or marks them as deprecated.
declare function spawn(work: () => void): void;
declare function delay(seconds: number, work: () => void): void;
declare function wait(): LuaTuple<[number, number]>;

export = () => {
	// On Roblox the simulator's objects are plain tables, and frames vary.
	if (!CAN_LOAD_ON_SERVERS) SKIP();

	it("takes key info and pages for Instances, and a subscription for a connection", () => {
		const { server, store } = setUp();
		const objects = server.run(() => [
			store.UpdateAsync(KEY.key, () => $tuple(1))[1],
			store.ListKeysAsync(),
			server.MessagingService.SubscribeAsync("topic", () => {}),
		]);
		assertSame(
			objects.map((object) => typeOf(object)),
			["Instance", "Instance", "RBXScriptConnection"],
		);
	});

	it("makes GUIDs in lower case", () => {
		const guid = HttpService.GenerateGUID(false);
		expect(guid.match("^%x+%-%x+%-4%x+%-%x+%-%x+$")[0]).to.equal(guid.lower());
		expect(HttpService.GenerateGUID().size()).to.equal(38);
	});

	it("gives the legacy wait, delay and spawn two frames", () => {
		const began = time();
		const frames: number[] = [];
		const note = () => frames.push(math.round((time() - began) * 60));
		/* eslint-disable roblox-ts/prefer-task-library -- the legacy functions are the subject */
		spawn(note);
		delay(0, note);
		wait();
		/* eslint-enable roblox-ts/prefer-task-library */
		note();
		assertSame(frames, [2, 2, 2]);
	});
};
