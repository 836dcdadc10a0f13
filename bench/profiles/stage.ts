import { createWorld, Server, World } from "../../src/testing";
import { LARGE_EXPERIENCE } from "../conditions";
import type { Moves, ProfileLibraryName } from "../figures";
import { spreadOf } from "../spread";
import { Loader, openLibrary, persist, Session } from "./libraries";

export const PLAYERS = 50;
/** Longer than any library takes to answer a load. */
const LONGEST_LOAD_SECONDS = 900;

export interface Visitor {
	readonly key: string;
	/** The progress that the first server last accepted. */
	progress: number;
	/** Ends the play on the first server, and releases the profile there. */
	leave: () => void;
	arrival?: { readonly seconds: number; readonly progress?: number };
}

/** Two servers, and players who start on the first and end up on the second. */
export class Stage {
	public readonly world: World;
	public readonly first: Server;
	public readonly visitors: Visitor[] = [];
	private readonly second: Server;
	private readonly loadOnSecond: Loader;

	/** The players join at random over `joinSeconds`, and make a second's progress every second from then on. */
	public constructor(library: ProfileLibraryName, seed: number, joinSeconds: number) {
		// On Roblox, an error in one of a peer's own threads would only be logged.
		this.world = createWorld({ ...LARGE_EXPERIENCE, seed, logCommits: false, rethrowErrors: library === "safe" });
		this.first = this.world.addServer({ players: PLAYERS });
		this.second = this.world.addServer({ players: PLAYERS });
		this.loadOnSecond = openLibrary(library, this.second);
		const load = openLibrary(library, this.first);
		for (const index of $range(1, PLAYERS)) {
			const key = tostring(index);
			this.first.task.delay(this.world.random() * joinSeconds, () => this.play(key, load(key)!));
		}
		while (this.visitors.size() < PLAYERS) this.world.advance(1);
	}

	/** Loads on the second server after `delay`. A player who is refused tries again for `persistSeconds`. */
	public arrive(visitor: Visitor, delay: number, persistSeconds: number): void {
		const { world, second } = this;
		second.task.delay(delay, () => {
			const askedAt = world.now();
			const session = persist(second, () => this.loadOnSecond(visitor.key), persistSeconds);
			visitor.arrival = { seconds: world.now() - askedAt, progress: session?.progress() };
		});
	}

	public finish(): Visitor[] {
		const deadline = this.world.now() + LONGEST_LOAD_SECONDS;
		while (this.visitors.some(({ arrival }) => arrival === undefined) && this.world.now() < deadline) {
			this.world.advance(1);
		}
		return this.visitors;
	}

	private play(key: string, session: Session): void {
		let playing = true;
		const leave = () => {
			playing = false;
			session.release();
		};
		const visitor: Visitor = { key, progress: 0, leave };
		this.visitors.push(visitor);
		while (playing && session.setProgress(visitor.progress + 1)) {
			visitor.progress += 1;
			this.first.task.wait(1);
		}
	}
}

export function summarize(visitors: readonly Visitor[]): Moves {
	const loaded = visitors.filter(({ arrival }) => arrival?.progress !== undefined);
	const losses = loaded.map(({ arrival, progress }) => progress - arrival!.progress!).filter((lost) => lost > 0);
	return {
		moves: visitors.size(),
		refused: visitors.size() - loaded.size(),
		rolledBack: losses.size(),
		lostSeconds: spreadOf(losses),
		wait: spreadOf(loaded.map(({ arrival }) => arrival!.seconds)),
	};
}
