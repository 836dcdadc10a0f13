import { MAX_VALUE_BYTES } from "../../src/shared/limits";
import { createWorld } from "../../src/testing";
import { walk } from "../../src/validation/walk";
import type { ProfileLibraryName } from "../figures";
import { openLibrary } from "../profiles/libraries";
import { bestOf, timing } from "./sampling";
import { makeValue } from "./values";

/** For each library, the time to change one field, over the time to copy and check the whole profile. */
export function main({ libraries, bytes }: { libraries: ProfileLibraryName[]; bytes: number }): number[] {
	const template = () => ({ progress: 0, items: makeValue("records", bytes) });
	const data = template();
	const changes = libraries.map((library) => {
		const server = createWorld().addServer({ players: 1 });
		const load = openLibrary(library, server, { template: template() });
		const session = server.run(() => load("1")!);
		return timing(() => assert(session.setProgress(session.progress() + 1)));
	});
	const seconds = bestOf(7, [timing(() => walk(data, MAX_VALUE_BYTES)), ...changes]);
	const whole = seconds.shift()!;
	return seconds.map((change) => change / whole);
}
