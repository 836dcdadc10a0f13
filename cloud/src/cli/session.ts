import { Command, Option } from "@commander-js/extra-typings";
import { REQUEST_TYPES } from "../../../src/shared/limits";
import { CloudError } from "../errors";
import { systemClock } from "../http/clock";
import { LIMITER_KINDS } from "../http/limiter";
import { DEFAULT_BASE_URL, DEFAULT_RATES, isLoopback, readOptions, type Settings } from "../http/options";
import { Transport } from "../http/transport";
import { Client } from "../stores/client";
import { KeyQueue } from "../writes/keyQueue";
import { wholeNumber } from "./arguments";
import { note, Output } from "./output";

const EXIT = { skipped: 3, failed: 1, unknown: 2 } as const;
const LEAST_GRAVE_FIRST: readonly unknown[] = Object.values(EXIT);

/** Sets the exit code, unless something graver has happened. */
export function exitWith(reason: keyof typeof EXIT): void {
	if (LEAST_GRAVE_FIRST.indexOf(EXIT[reason]) > LEAST_GRAVE_FIRST.indexOf(process.exitCode))
		process.exitCode = EXIT[reason];
}

const queue = new KeyQueue(systemClock);

/** The next command cannot know of a lost write that may still land on top of its own, so this one waits it out. */
export async function outlastLostWrites(): Promise<void> {
	const wait = queue.holdLeft();
	if (wait === 0) return;
	note(
		`A request that was lost may still land. Waiting ${Math.ceil(wait / 1000)} s, so that no later write is undone by it.`,
	);
	await systemClock.sleep(wait);
}

export function createProgram() {
	const { StandardRead, StandardWrite, StandardList } = DEFAULT_RATES;
	return new Command("safe-datastore")
		.description("Reads and changes a live Roblox game's data stores through Open Cloud.")
		.option("--read-rate <count>", "reads a minute", wholeNumber(1), StandardRead)
		.option("--write-rate <count>", "writes a minute, and removals a minute", wholeNumber(1), StandardWrite)
		.option("--list-rate <count>", "pages of listings a minute", wholeNumber(1), StandardList)
		.addOption(
			new Option("--limiter <kind>", "how to space requests").choices(LIMITER_KINDS).default(LIMITER_KINDS[0]),
		)
		.addOption(
			new Option("--base-url <url>", "Open Cloud's address").env("ROBLOX_BASE_URL").default(DEFAULT_BASE_URL),
		)
		.option("--json", "print one JSON record a line")
		.addHelpText("after", "\nROBLOX_API_KEY and ROBLOX_UNIVERSE_ID come from the environment.")
		.configureHelp({ showGlobalOptions: true })
		.configureOutput({ outputError: (text) => note(...text.trimEnd().split("\n")) });
}

export type Program = ReturnType<typeof createProgram>;

export interface Session {
	readonly settings: Settings;
	readonly transport: Transport;
	readonly queue: KeyQueue;
	readonly client: Client;
	readonly output: Output;
}

export function outputOf(program: Program): Output {
	return new Output(program.opts().json === true);
}

export function connect(program: Program): Session {
	const { baseUrl, readRate, writeRate, listRate, limiter } = program.opts();
	const fromEnvironment = (name: string, forStandIn: string): string => {
		const value = process.env[name] || (isLoopback(baseUrl) && forStandIn);
		if (value) return value;
		throw new CloudError("invalidArgument", `Set ${name} in the environment, or try "safe-datastore stand-in".`);
	};
	const rateOf = (budget: string) =>
		budget.endsWith("Read") ? readRate : budget.endsWith("List") ? listRate : writeRate;
	const settings = readOptions({
		apiKey: fromEnvironment("ROBLOX_API_KEY", "no-key-needed"),
		universeId: fromEnvironment("ROBLOX_UNIVERSE_ID", "1"),
		baseUrl,
		limiter,
		rates: Object.fromEntries(REQUEST_TYPES.map((budget) => [budget, rateOf(budget)])),
		onRetry: ({ kind, cause }, seconds) =>
			note(`Open Cloud: ${kind}${cause ? ` (${cause})` : ""}. Trying again in ${Math.ceil(seconds)} s.`),
	});
	// A script that logs its environment must not find the key there.
	delete process.env.ROBLOX_API_KEY;
	const transport = new Transport(settings, systemClock);
	return { settings, transport, queue, client: new Client(transport, queue), output: outputOf(program) };
}
