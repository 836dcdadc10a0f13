import type { OrderedStore, Priority, Result, Store } from "../../../src";
import { Host, Stage } from "../stage";
import { isJournal } from "./codecs";
import { Key, KeyCall, Keys, Tags } from "./keys";
import { Move, MOVES, REMOVE } from "./moves";

const PRIORITIES: readonly Priority[] = ["high", "normal", "normal", "low"];
const BURSTS = [1, 1, 1, 1, 2, 3, 6, 12];
/** Leave the trail room for a few tokens, for one, and for none. */
const PADDINGS = ["x".rep(240), "x".rep(248)];

/** The game on one server: bursts of random calls on the shared keys. */
export class Game {
	private readonly board: OrderedStore;

	public constructor(
		private readonly stage: Stage,
		private readonly host: Host,
		private readonly keys: Keys,
	) {
		this.board = host.library.getOrderedStore("Ranks");
	}

	/** Makes some calls on one key without waiting, so that they fold. */
	public burst(): void {
		const { dice } = this.stage;
		const size = dice.pick(BURSTS);
		const key = this.keys.pick(size);
		for (const _ of $range(1, size)) {
			const move = key.isRemoved && dice.chance(0.12) ? REMOVE : dice.pick(MOVES[key.store]);
			// A removal carries no ID, so the checker can place it only by its answer.
			if (move === REMOVE) this.host.server.task.spawn(() => this.play(key, move));
			else this.stage.launch(this.host, () => this.play(key, move));
		}
	}

	/** A listing or an old version. The checker holds these to the budget and the deadline. */
	public browse(): void {
		const { stage, host, board } = this;
		const store = host.library.getStore("Journals");
		const options = { timeout: stage.drawTimeout() };
		const [label, ask] = stage.dice.pick<[string, () => Result<unknown>]>([
			["listKeys", () => store.listKeys(options).nextPage()],
			["listVersions", () => store.listVersions("key1", options).nextPage()],
			["listSorted", () => board.listSorted(options).nextPage()],
			["getVersionAt", () => store.getVersionAt("other", stage.world.settings.startTime * 1000, options)],
		]);
		const call = stage.begin({ host, subject: "any", label, saves: false, ...options });
		host.server.task.spawn(() => stage.finish(call, ask()));
	}

	private drawTags(key: Key, id: number): Tags {
		const { dice } = this.stage;
		const padding = key.isPadded ? dice.pick(PADDINGS) : undefined;
		const metadata = { by: id, padding, more: key.isPadded && dice.chance(0.5) ? "x".rep(8) : undefined };
		return { userIds: dice.chance(0.15) ? [id] : undefined, metadata: dice.chance(0.2) ? metadata : undefined };
	}

	/** Calls reach one key through several handles. */
	private drawHandle({ store, name, ordered }: Key): [Store<unknown>, string] {
		const { library } = this.host;
		if (ordered) return [this.board as unknown as Store<unknown>, name];
		if (this.stage.dice.chance(0.3)) return [library.getStore(store, { allScopes: true }), `global/${name}`];
		const schema = store === "Journals" && this.stage.dice.chance(0.3) ? isJournal : undefined;
		return [library.getStore<unknown>(store, { schema }), name];
	}

	private play(key: Key, move: Move): void {
		const { stage, host, board } = this;
		const { dice } = stage;
		const { effect } = move;
		key.lastId += 1;
		const id = key.lastId;
		const tags = !key.ordered && (effect === "replace" || effect === "extend") ? this.drawTags(key, id) : {};
		const options = { ...tags, timeout: stage.drawTimeout(), priority: dice.pick(PRIORITIES) };
		const [store, name] = this.drawHandle(key);
		const saves = effect !== "read" && effect !== "spoil";
		const about = { host, subject: key.subject, label: `#${id} ${move.name}`, id, tags, saves };
		const call: KeyCall = stage.begin({ ...move, ...about, timeout: options.timeout });
		key.calls.push(call);
		stage.finish(call, move.play({ store, board, host, key, name, id, options, dice }));
		if (!key.ordered) stage.pursue(call, (failure, within) => store.resolve(failure, within));
	}
}
