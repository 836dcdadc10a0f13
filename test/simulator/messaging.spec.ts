import { WorldSettings } from "../../src/simulator";
import { assertSame, assertThrows, countFailures, setUp, startMany } from "./support";

function setUpListener(settings: Partial<WorldSettings> = {}) {
	const { world, server: sender } = setUp(settings);
	const listener = world.addServer();
	const heard: defined[] = [];
	const connection = listener.run(() =>
		listener.MessagingService.SubscribeAsync("topic", (message) => heard.push(message)),
	);
	const publish = (data: unknown = "hello") => sender.MessagingService.PublishAsync("topic", data);
	return { world, sender, listener, heard, connection, publish };
}

export = () => {
	it("delivers a message to another server in one to two seconds", () => {
		const { world, sender, heard, publish } = setUpListener();
		sender.run(() => publish({ key: "a" }));
		world.advance(0.9);
		expect(heard.size()).to.equal(0);
		world.advance(1.1);
		assertSame(heard, [{ Data: { key: "a" }, Sent: world.settings.startTime }]);
	});

	it("delivers a message to the sender's own server before the call returns", () => {
		const { listener, heard } = setUpListener({ latency: 0 });
		listener.run(() => {
			listener.MessagingService.PublishAsync("topic", 1);
			assertSame(heard.size(), 1);
		});
	});

	it("serves two subscribers on one server together, or neither", () => {
		const { world, server: sender } = setUp({ faults: { messageLoss: 0.5 } });
		const listener = world.addServer();
		const heard: string[][] = [[], []];
		for (const log of heard) {
			const note = ({ Data }: { Data: unknown }) => log.push(`${Data} at ${world.now()}`);
			listener.run(() => listener.MessagingService.SubscribeAsync("topic", note));
		}
		startMany(sender, 20, (text) => sender.MessagingService.PublishAsync("topic", text));
		world.runUntilIdle();
		expect(heard[0].size()).to.be.near(10, 7);
		assertSame(heard[1], heard[0]);
	});

	it("serves the subscriber that stays when another on its server disconnects", () => {
		const { world, sender, listener, heard, publish } = setUpListener();
		listener.run(() => listener.MessagingService.SubscribeAsync("topic", () => error("served")).Disconnect());
		sender.run(publish);
		world.runUntilIdle();
		expect(heard.size()).to.equal(1);
	});

	it("refuses a subscriber that is not a function", () => {
		const { server } = setUp();
		assertThrows(() => server.MessagingService.SubscribeAsync("topic", {} as Callback), "must be a function");
	});

	it("delivers nothing after a disconnect, even a message on its way", () => {
		const { world, sender, heard, connection, publish } = setUpListener();
		sender.run(publish);
		connection.Disconnect();
		world.runUntilIdle();
		expect(heard.size()).to.equal(0);
	});

	it("loses messages without telling the sender", () => {
		const { world, sender, listener, heard, publish } = setUpListener({ faults: { messageLoss: 0.5 } });
		const calls = startMany(sender, 100, publish);
		world.runUntilIdle();
		expect(heard.size()).to.be.near(50, 15);
		assertSame([countFailures(calls), listener.counters.messages.lost], [0, 100 - heard.size()]);
	});

	it("throws at random, and throughout an outage", () => {
		const { world, sender, publish } = setUpListener();
		sender.setFaults({ messageErrors: 1 });
		assertThrows(() => sender.run(publish), "Service disconnected");
		sender.setFaults();
		world.startOutage("messaging");
		assertThrows(() => sender.run(publish), "Service disconnected");
	});

	it("refuses a long topic and a large message", () => {
		const { sender, publish } = setUpListener();
		assertThrows(() => sender.MessagingService.PublishAsync("t".rep(81), 1), "1 to 80 characters");
		assertThrows(() => publish("x".rep(1024)), "exceeds 1kB");
	});

	it("limits what a server sends and a topic receives in a minute", () => {
		const { world, sender, heard, publish } = setUpListener();
		const calls = startMany(sender, 610, publish);
		world.runUntilIdle();
		assertSame([countFailures(calls, "Rate limit"), heard.size()], [10, 40 + 80 * 2]);
	});

	it("limits a server's subscriptions by its players", () => {
		const { world, server } = setUp({}, { players: 1 });
		const calls = startMany(server, 30, (topic) => server.MessagingService.SubscribeAsync(topic, () => {}));
		world.runUntilIdle();
		expect(countFailures(calls, "Too many subscriptions")).to.equal(2);
	});
};
