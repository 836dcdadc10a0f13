import type { ProfileRecord } from "../../src/shared/profileFormat";
import { readText, type Tree } from "../build/tree";
import { Failure } from "../command";
import { fromRoot } from "../paths";
import { readProject } from "../project/readProject";
import { play, valuesIn, type Session } from "./play";
import { formatTable } from "./table";

const GAME = "examples/coins";
/** Plain `DataStoreService` code, with five tries for each request and a `BindToClose`. */
const BASELINES = {
	"Plain: save on leaving": "purses/saveOnLeaving.luau",
	"Plain: update for each coin": "purses/updateEachCoin.luau",
};

interface Purse {
	readonly coins: readonly string[];
}

/** The game of `examples/coins`. Build the model first: its project includes it. */
export function coinsGame(): Tree {
	return readProject(fromRoot(GAME, "default.project.json"));
}

/** The game with another module for keeping coins. */
export function withPurse(game: Tree, file: string, source: string): Tree {
	return game.map((item) => (item.path.at(-1) === "Purse" ? { ...item, file, source } : item));
}

async function countCoins(model: Tree, game: Tree, session: Session) {
	const outcome = (await play(model, game, [session]))[0]!;
	if (outcome.errors.length > 0) throw new Failure(outcome.errors.join("\n"));
	const pickedUp = outcome.log.flatMap(({ text }) => /^picked up (.*)/.exec(text)?.[1] ?? []);
	const stored = [...valuesIn<Purse | ProfileRecord>(outcome, "Coins")].flatMap(([userId, value]) => {
		const purse = "coins" in value ? value : (value.data as Purse | undefined);
		return (purse?.coins ?? []).map((coin) => `${coin} for ${userId}`);
	});
	const distinct = new Set(stored);
	const kept = pickedUp.filter((coin) => distinct.has(coin)).length;
	const [doubled, lost] = [stored.length - kept, pickedUp.length - kept];
	return { row: [outcome.moves, pickedUp.length, stored.length, doubled, lost], isWhole: doubled + lost === 0 };
}

/** Plays the game as it is and with each baseline. `isWhole` says that, as it is, it kept every coin exactly once. */
export async function compare(
	model: Tree,
	game: Tree,
	session: Session,
): Promise<{ report: string; isWhole: boolean }> {
	const baselines = Object.values(BASELINES).map((file) => withPurse(game, file, readText(fromRoot(GAME, file))));
	const counts = await Promise.all([...baselines, game].map((place) => countCoins(model, place, session)));
	const names = [...Object.keys(BASELINES), "SafeDataStore profiles"];
	const { isWhole } = counts.at(-1)!;
	const report = [
		"Each coin's script adds it to a player's data, then destroys itself. Players teleport, and the servers shut down.",
		formatTable([
			["", "teleports", "picked up", "stored", "doubled", "lost"],
			...counts.map(({ row }, index) => [names[index]!, ...row]),
		]),
		`SafeDataStore ${isWhole ? "lost no coin and doubled none" : "LOST OR DOUBLED COINS"}.`,
	];
	return { report: report.join("\n\n"), isWhole };
}
