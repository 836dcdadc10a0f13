import { addSamples } from "../../standIn/samples";
import { StandIn } from "../../standIn/server";
import { fraction, wholeNumber } from "../arguments";
import { outputOf, type Program } from "../session";

export function addStandInCommand(program: Program): void {
	program
		.command("stand-in")
		.description("serve sample stores on loopback, to try the other commands without a key")
		.option("--port <port>", "0 picks a free one", wholeNumber(0, 65_535), 8790)
		.option("--latency <ms>", "the round trip of each request", wholeNumber(0, 60_000), 0)
		.option("--budget <count>", "requests a minute of each kind, beyond which it answers 429", wholeNumber(1), 300)
		.option("--lose-replies <fraction>", "the part of all writes whose reply is dropped", fraction, 0)
		.option("--listing-lag <ms>", "how far listings of keys trail the writes", wholeNumber(0), 0)
		.action(async ({ port, latency, budget, loseReplies, listingLag }) => {
			const standIn = await StandIn.start({ port, latency, budget });
			addSamples(standIn.universe);
			standIn.universe.listingLag = listingLag;
			standIn.intercept = ({ method }) =>
				method !== "GET" && Math.random() < loseReplies ? "loseReply" : undefined;
			outputOf(program).result(
				{ baseUrl: standIn.url },
				"A stand-in for Open Cloud is running. It forgets everything when you press Ctrl-C. In another terminal:",
				`  export ROBLOX_BASE_URL=${standIn.url}`,
			);
		});
}
