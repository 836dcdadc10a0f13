import type { Profile } from "../../src";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { decodeJson, encodeJson } from "../../src/testing";
import { times, valueOf } from "../../test/support/harness";
import type { JournalWrite } from "../figures";
import { spreadOf } from "../spread";
import { makePets } from "./pets";
import { Rig } from "./rig";
import { bestOf, timing } from "./sampling";

interface Input {
	readonly players: number;
	readonly pets: number;
	/** How many different pets each player goes round, changing one a second. */
	readonly busyPets: number;
}

/** Short of the first save of a profile's own key, which is no part of a journal write. */
const SECONDS = 40;
const ROUNDS = 3;

function measure({ players, pets, busyPets }: Input): JournalWrite {
	const rig = new Rig({ logCommits: true });
	const profiles = rig.library.getProfiles("Players", { template: makePets("byId", pets).data });
	const held: Profile<Record<string, defined>>[] = [];
	rig.run((key) => held.push(valueOf(profiles.load(key))), players);
	const { world, stopwatch } = rig;
	world.backend.clear();
	rig.encodes = 0;

	const laps: number[] = [];
	for (const second of $range(1, SECONDS)) {
		const path = ["pets", `id${1 + (second % busyPets)}`] as never;
		for (const profile of held) profile.edit(path, ((pet: { xp: number }) => (pet.xp += 1)) as never);
		if (second % 2 === 1) stopwatch.lap();
		world.advance(1);
		if (second % 2 === 0 && second > SECONDS / 2) laps.push(stopwatch.lap());
	}
	const written = world.backend.commits.filter(({ store }) => store === JOURNAL_STORE);
	assert(written.size() === world.backend.commits.size(), "only the journal was to be written");
	const json = written[written.size() - 1].json!;
	const value = decodeJson(json);
	const [encoding] = bestOf(200, [timing(() => encodeJson(value))]);
	return { seconds: spreadOf(laps).median, encodes: rig.encodes / written.size(), bytes: json.size(), encoding };
}

export function main(inputs: readonly Input[]): JournalWrite[] {
	const rounds = times(ROUNDS, () => inputs.map(measure));
	const least = (index: number, figure: "seconds" | "encoding") =>
		math.min(...rounds.map((round) => round[index][figure]));
	return rounds[0].map((write, index) => ({
		...write,
		seconds: least(index, "seconds"),
		encoding: least(index, "encoding"),
	}));
}
