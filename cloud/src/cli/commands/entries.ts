import { readFile } from "node:fs/promises";
import { Option } from "@commander-js/extra-typings";
import type { Result } from "../../../../src/shared/result";
import { decodeText } from "../../bulk/entryLines";
import { CloudError, expected, unwrap } from "../../errors";
import { Store } from "../../stores/store";
import type { Json, JsonObject } from "../../validation/json";
import { parseJson } from "../../validation/parseJson";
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

async function readValue(text: string | undefined, file: string | undefined): Promise<Json> {
	if (text !== undefined && file === undefined)
		return parseArgument(text, `VALUE (a string is written '"like this"')`);
	if (file !== undefined && text === undefined) return parseArgument(decodeText(await readFile(file)), file);
	throw new CloudError("invalidArgument", "Give the value either as an argument or with --file.");
}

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
			if (result.ok && result.value === undefined) {
				const advice = "Check the names, the scope and the universe ID.";
				throw new CloudError("notFound", `${name}/${key}: there is no such entry. ${advice}`);
			}
			print(key, result);
		});

	entryCommand("set", "store a value, keeping the entry's users and attributes")
		.argument("[value]", "the value, as JSON")
		.addOption(orderedOption().conflicts(["users", "attributes"]))
		.option("--file <file>", "read the value from a JSON file")
		.option("--users <ids>", "replace the users, as in 12,34", (ids) =>
			ids ? ids.split(",").map(wholeNumber()) : [],
		)
		.option("--attributes <json>", "replace the attributes")
		.action(async (name, key, text, { attributes, users: userIds, ...options }) => {
			const value = await readValue(text, options.file);
			// The stores check both, and name what is wrong.
			const metadata =
				attributes === undefined ? undefined : (parseArgument(attributes, "--attributes") as JsonObject);
			const store = openStore(name, options);
			const tags = { userIds, metadata };
			print(key, await (store instanceof Store ? store.set(key, value, tags) : store.set(key, value as number)));
		});

	entryCommand("increment", "add a whole number to an entry")
		.argument("[amount]", "may be negative", wholeNumber(), 1)
		.addOption(orderedOption())
		.action(async (name, key, amount, options) =>
			print(key, await openStore(name, options).increment(key, amount)),
		);

	entryCommand("remove", "remove an entry, and print the value that it had")
		.addOption(orderedOption())
		.action(async (name, key, options) => {
			const result = await openStore(name, options).remove(key);
			print(key, result);
			note(`${name}/${key} ${unwrap(result).value === undefined ? "did not exist" : "is removed"}.`);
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
