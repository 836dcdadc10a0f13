import { readFile } from "node:fs/promises";
import { Option } from "@commander-js/extra-typings";
import type { Result } from "../../../../src/shared/result";
import { decodeText } from "../../bulk/readEntries";
import { missingEntry } from "../../bulk/sources";
import { CloudError, expected, toResult, unwrap } from "../../errors";
import type { Delivery } from "../../profiles/mail";
import { isProfile } from "../../profiles/record";
import { removeEntry } from "../../stores/removeEntry";
import { Store } from "../../stores/store";
import type { Json, JsonObject } from "../../validation/json";
import { checkKey } from "../../validation/names";
import { parseJson } from "../../validation/parseJson";
import { EntryApi } from "../../writes/entryApi";
import { orderedOption, scopeOption, time, wholeNumber } from "../arguments";
import { note } from "../output";
import { connect, outputOf, type Program } from "../session";

function parseArgument(text: string, subject: string): Json {
	try {
		return parseJson(text);
	} catch (thrown) {
		throw expected(thrown).about(subject);
	}
}

async function readValue(text: string | undefined, file: string | undefined, name = "VALUE"): Promise<Json> {
	if (text !== undefined && file === undefined)
		return parseArgument(text, `${name} (a string is written '"like this"')`);
	if (file !== undefined && text === undefined) return parseArgument(decodeText(await readFile(file)), file);
	throw new CloudError("invalidArgument", `Give ${name} either as an argument or with --file.`);
}

function describeRemoval(value: Json | undefined): string {
	if (value === undefined) return "did not exist";
	if (value === null) return "is removed. Open Cloud could not read it, as when it holds NaN or infinity";
	return isProfile(value) ? "is erased. A marker stays, so that no import brings it back" : "is removed";
}

const DELIVERIES: Record<Delivery["profile"], string> = {
	new: "The key has no player's data yet, so check it. The message waits for the first load.",
	offline: "It waits for the player's next load.",
	woken: "The server that holds the profile has been told.",
	held: "The server that holds the profile could not be told, and finds it at its next save.",
};

export function addEntryCommands(program: Program): void {
	const entryCommand = (name: string, description: string) =>
		program.command(name).description(description).argument("<store>").argument("<key>").addOption(scopeOption());

	const openStore = (name: string, options: { scope: string; ordered?: true }) => {
		const { client } = connect(program);
		return options.ordered ? client.getOrderedStore(name, options) : client.getStore(name, options);
	};

	const print = (key: string, result: Result<Json | undefined>): void => {
		const { value, info } = unwrap(result);
		const { userIds: users, metadata: attributes, ...rest } = info ?? {};
		const lines = value === undefined ? [] : JSON.stringify(value, undefined, 2).split("\n");
		outputOf(program).result({ key, value, users, attributes, ...rest }, ...lines);
	};

	const atOption = () => new Option("--at <time>", "the version that was current at this time").argParser(time);

	entryCommand("get", "print an entry's value; with --json, its users, attributes and version too")
		.addOption(orderedOption().conflicts(["version", "at"]))
		.addOption(new Option("--version <id>", "an earlier version").conflicts("at"))
		.addOption(atOption())
		.action(async (name, key, options) => {
			const result = await openStore(name, options).get(key, options.version ?? options.at);
			if (result.ok && result.value === undefined) throw missingEntry().about(`${name}/${key}`);
			print(key, result);
		});

	entryCommand("set", "store a value, keeping the entry's users and attributes")
		.argument("[value]", "the value, as JSON")
		.addOption(orderedOption().conflicts(["userIds", "metadata", "ifVersion"]))
		.option("--file <file>", "read the value from a JSON file")
		.option("--users, --user-ids <ids>", "replace the user IDs, as in 12,34", (ids) =>
			ids ? ids.split(",").map(wholeNumber()) : [],
		)
		.option("--attributes, --metadata <json>", "replace the attributes")
		.option("--if-version <id>", "write only while this is the version, as get --json gives it")
		.action(async (name, key, text, { metadata: attributes, userIds, ifVersion, ...options }) => {
			const value = await readValue(text, options.file);
			// The stores check both, and name what is wrong.
			const metadata =
				attributes === undefined ? undefined : (parseArgument(attributes, "--metadata") as JsonObject);
			const store = openStore(name, options);
			const tags = { userIds, metadata, ifVersion };
			print(key, await (store instanceof Store ? store.set(key, value, tags) : store.set(key, value as number)));
		});

	entryCommand("increment", "add a whole number to an entry")
		.argument("[amount]", "may be negative", wholeNumber(), 1)
		.addOption(orderedOption())
		.action(async (name, key, amount, options) =>
			print(key, await openStore(name, options).increment(key, amount)),
		);

	const removeStandard = (name: string, key: string, scope: string) =>
		toResult(`${name}/${key}`, async () => {
			const { transport, queue } = connect(program);
			const found = await removeEntry(new EntryApi(transport, name, scope), queue, checkKey(key));
			// The library answers no value for an entry that it could not read, as it does for a missing one.
			return found === "unreadable" ? { value: null } : { value: found?.value, info: found?.info };
		});

	entryCommand("remove", "remove an entry or erase a profile, and print the value that it had")
		.addOption(orderedOption())
		.action(async (name, key, options) => {
			const result = await (options.ordered
				? openStore(name, options).remove(key)
				: removeStandard(name, key, options.scope));
			print(key, result);
			note(`${name}/${key} ${describeRemoval(unwrap<Json | undefined>(result).value)}.`);
		});

	entryCommand("send", "put a message in a profile's inbox, whether the player is online or not")
		.argument("[message]", "what the game's onMessage gets, as JSON")
		.option("--file <file>", "read the message from a JSON file")
		.action(async (name, key, text, { scope, file }) => {
			const message = await readValue(text, file, "MESSAGE");
			const { client, output } = connect(program);
			const { value } = unwrap(await client.getStore(name, { scope }).send(key, message));
			output.result(
				{ key, ...value },
				`Message ${value.id} is stored for ${name}/${key}. ${DELIVERIES[value.profile]}`,
			);
			if (value.cause) note(value.cause);
		});

	entryCommand("restore", "write an earlier version back")
		.argument("[version]", "an ID from the versions command")
		.addOption(atOption())
		.action(async (name, key, id, { scope, at }) => {
			const version = id ?? at;
			if (version === undefined || (id !== undefined && at)) {
				throw new CloudError("invalidArgument", "Give either a version or --at.");
			}
			print(key, await connect(program).client.getStore(name, { scope }).restore(key, version));
		});
}
