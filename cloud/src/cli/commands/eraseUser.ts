import { eraseKey, type Finding } from "../../erasure/eraseKey";
import { BARE_ID, keyFor, namedKey, searchStore, type UserKey } from "../../erasure/findKeys";
import { CloudError, expected } from "../../errors";
import { subjectOf } from "../../writes/entryApi";
import { repeated, scopeOption, wholeNumber } from "../arguments";
import { connect, exitWith, type Program, type Session } from "../session";

const FINDINGS: Record<Finding["found"], string> = {
	nothing: "nothing is stored",
	marker: "already erased",
	value: "a value",
	profile: "a profile",
	"locked profile": "a profile with a server's lock",
};

function nameOf({ store, scope, key, ordered }: UserKey): string {
	return `${subjectOf(store, scope)}/${key}${ordered ? " (ordered)" : ""}`;
}

/** One run's erasures, each printed as it is done so that a kill loses none of the record. */
class Erasure {
	readonly counts = { erased: 0, empty: 0, doubtful: 0, failed: 0 };
	readonly #seen = new Set<string>();

	constructor(
		private readonly session: Session,
		private readonly apply: boolean,
	) {}

	async erase(target: UserKey): Promise<void> {
		if (!this.#isNew(target)) return;
		const { transport, queue, output } = this.session;
		await this.orReport(nameOf(target), async () => {
			const finding = await eraseKey(transport, queue, target, this.apply);
			const isEmpty = finding.found === "nothing" || finding.found === "marker";
			this.counts[isEmpty ? "empty" : "erased"]++;
			const verb = isEmpty ? "" : this.apply ? "erased " : "would erase ";
			const line = `${nameOf(target)}: ${verb}${FINDINGS[finding.found]}`;
			output.result({ ...target, ...finding, erased: this.apply && !isEmpty }, line);
		});
	}

	doubt(target: UserKey): void {
		if (!this.#isNew(target)) return;
		this.counts.doubtful++;
		exitWith("skipped");
		const advice = "If it is the user's, name it with --store, or give its --pattern.";
		const line = `${nameOf(target)}: left alone, as nothing but the ID in its name ties it to the user. ${advice}`;
		this.session.output.result({ ...target, doubtful: true, erased: false }, line);
	}

	/** A store that fails must not keep the user's data in the others. */
	async orReport(subject: string, work: () => Promise<void>): Promise<void> {
		try {
			await work();
		} catch (thrown) {
			const error = expected(thrown).about(subject);
			this.counts.failed++;
			exitWith(error.outcome === "unknown" ? "unknown" : "failed");
			this.session.output.problem({ error }, error.message);
		}
	}

	#isNew({ store, scope, key, ordered }: UserKey): boolean {
		const id = JSON.stringify([store, scope, key, ordered]);
		return !this.#seen.has(id) && Boolean(this.#seen.add(id));
	}
}

export function addEraseUser(program: Program): void {
	program
		.command("erase-user")
		.description("erase a user's data, also while they play, and print a record of it")
		.argument("<user-id>", "the user's ID", wholeNumber(1))
		.option(
			"--store <name[=pattern]>",
			"a standard store, as in Players or Coins=Player_{id}; repeatable",
			repeated,
		)
		.option("--ordered <name[=pattern]>", "an ordered store; repeatable", repeated)
		.addOption(scopeOption())
		.option("--all-stores", "search every standard store and scope")
		.option("--pattern <pattern>", "for --all-stores, a form of key beside {id}; repeatable", repeated)
		.option("--apply", "erase; without this it is only shown")
		.action(async (userId, { store = [], ordered = [], scope, allStores, pattern = [], apply = false }) => {
			const named = [
				...store.map((text) => namedKey(text, scope, false, userId)),
				...ordered.map((text) => namedKey(text, scope, true, userId)),
			];
			const keys = [BARE_ID, ...pattern].map((form) => keyFor(form, userId));
			if (!allStores && (named.length === 0 || pattern.length > 0)) {
				const message =
					"Say where to look: --store NAME[=PATTERN], --ordered, or --all-stores and any --pattern.";
				throw new CloudError("invalidArgument", message);
			}

			const session = connect(program);
			const erasure = new Erasure(session, apply);
			for (const target of named) await erasure.erase(target);
			// The first erasure creates a store, which would shift the pages of a listing that was under way.
			const stores: string[] = [];
			if (allStores) for await (const { name } of session.client.listStores()) stores.push(name);
			for (const name of stores) {
				await erasure.orReport(name, async () => {
					for (const { key, isTheirs } of await searchStore(session.transport, name, userId, keys)) {
						if (isTheirs) await erasure.erase(key);
						else erasure.doubt(key);
					}
				});
			}

			const { erased, empty, doubtful, failed } = erasure.counts;
			const [universeId, time] = [session.settings.universeId, new Date().toISOString()];
			session.output.result(
				{ summary: { userId, universeId, time, applied: apply, ...erasure.counts } },
				`User ${userId} in universe ${universeId}, at ${time}: ${erased} ${apply ? "erased" : "would be erased"}, ` +
					`${empty} with no data, ${doubtful} doubtful, ${failed} failed.`,
				...(apply ? [] : ["Nothing was written. Add --apply to erase."]),
			);
		});
}
