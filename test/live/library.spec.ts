// The real entry module on the real services. What it stores is read back without it.
import { getOrderedStore, getProfiles, getStore, Profile, Profiles, start, trade } from "../../src";
import { ProfileRecord } from "../../src/shared/profileFormat";
import { Scratch } from "../simulator/scratch";
import { assertSame } from "../simulator/support";
import { valueOf } from "../support/harness";
import { inDoomedScript } from "./doomedScript";
import { holdsChanges, readJournal, removeJournal } from "./journals";
import { IS_LIVE, together, withScratch } from "./place";
import { startRival } from "./rival";

interface Data {
	coins: number;
	pets: string[];
}

/** The journals that the specs' locks have named. */
const journals = new Set<string>();

function live(check: (scratch: Scratch) => void): () => void {
	return () => {
		// In Studio the default could move to memory, where every spec would pass with nothing proved.
		start({ studio: "live" });
		withScratch(check);
	};
}

function storeOf<T>({ storeName, scope }: Scratch) {
	return getStore<T>(storeName, { scope });
}

function profilesOf({ storeName, scope }: Scratch, open = getProfiles): Profiles<Data> {
	// With no players, the default interval would be 15 seconds.
	return open<Data>(storeName, { scope, template: { coins: 0, pets: [] }, autosaveSeconds: 2 });
}

function recordOf(scratch: Scratch, key: string): ProfileRecord {
	return scratch.read(key) as ProfileRecord;
}

function load(scratch: Scratch, profiles: Profiles<Data>, key: string) {
	const profile = valueOf(profiles.load(scratch.key(key)));
	const { journal, session } = recordOf(scratch, key).lock!;
	assert(journal !== undefined, "the lock names no journal");
	journals.add(journal);
	return { profile, journal, session };
}

function assertReleasedWith(scratch: Scratch, profile: Profile<Data>, key: string, expected: Data): void {
	valueOf(profile.release());
	const { data, lock } = recordOf(scratch, key);
	assertSame({ data, lock }, { data: expected });
}

/**
 * `abandon` runs a function in a thread that never wakes from its first wait. Nothing calls the module while the spec
 * waits for the outcome, as any call would revive its timers.
 */
function outlivesCaller(abandon: (work: () => unknown) => unknown): () => void {
	return live((scratch) => {
		const [store, key] = [storeOf(scratch), scratch.key()];
		abandon(() => {
			// Behind this read, the write cannot be sent until its caller has gone.
			task.spawn(() => store.get(key));
			store.increment(key, 10);
		});
		scratch.eventually(() => assertSame(scratch.read(key), 10));
		assertSame(valueOf(store.increment(key)), 11);

		const { profile, journal, session } = load(scratch, profilesOf(scratch), "player");
		abandon(() => {
			profile.edit((data) => (data.coins = 3));
			task.wait(1);
		});
		scratch.eventually(() => assert(holdsChanges(journal, session), "the journal never got the change"));
		assertReleasedWith(scratch, profile, "player", { coins: 3, pets: [] });
	});
}

export = () => {
	if (!IS_LIVE) return;

	afterAll(() => journals.forEach(removeJournal));

	it(
		"sets, updates, cancels and removes a value, and keeps its tags",
		live((scratch) => {
			const [store, key] = [storeOf<Data>(scratch), scratch.key()];
			valueOf(store.set(key, { coins: 1, pets: ["cat"] }, { userIds: [1042], metadata: { tag: "a" } }));
			valueOf(store.update(key, (data) => data && { ...data, coins: data.coins + 1 }));
			assertSame(valueOf(store.update(key, () => undefined)), { coins: 2, pets: ["cat"] });
			const [stored, info] = scratch.allScopes().GetAsync(`${scratch.scope}/${key}`);
			const { tag } = info.GetMetadata() as { tag?: string };
			assertSame([stored, info.GetUserIds(), tag], [{ coins: 2, pets: ["cat"] }, [1042], "a"]);
			assertSame(valueOf(store.remove(key)), stored);
			assertSame(scratch.read(key), undefined);
		}),
	);

	it(
		"counts each of many increments once, while another writer competes for the key",
		live((scratch) => {
			const [rival, key] = [startRival(), scratch.key()];
			const stores = [storeOf(scratch), rival.library.getStore(scratch.storeName, { scope: scratch.scope })];
			together(20, (index) => valueOf(stores[index % 2].increment(key, index)));
			rival.crash();
			assertSame(scratch.read(key), 210);
		}),
	);

	it(
		"writes to an ordered store, and lists it by value",
		live((scratch) => {
			const scores = getOrderedStore(scratch.storeName, { scope: scratch.scope });
			const [a, b] = [scratch.orderedKey("a"), scratch.orderedKey("b")];
			valueOf(scores.set(a, 5));
			const answers = [scores.keepHighest(a, 3), scores.increment(a, 2), scores.keepHighest(b, 9)];
			assertSame(
				answers.map((answer) => valueOf(answer)),
				[5, 7, 9],
			);
			assertSame(scratch.ordered.GetAsync(a), 7);
			const keys = () => valueOf(scores.listSorted().collect()).map(({ key }) => key);
			scratch.eventually(() => assertSame(keys(), [b, a]));
		}),
	);

	it(
		"loads, changes, saves and releases a profile, and loads it again",
		live((scratch) => {
			const profiles = profilesOf(scratch);
			const { profile } = load(scratch, profiles, "player");
			valueOf(profile.edit((data) => (data.coins = 5)));
			valueOf(profile.save());
			assertSame(recordOf(scratch, "player").data, { coins: 5, pets: [] });
			valueOf(profile.edit((data) => data.pets.push("cat")));
			assertReleasedWith(scratch, profile, "player", { coins: 5, pets: ["cat"] });

			const again = load(scratch, profiles, "player").profile;
			assertSame(again.get(), { coins: 5, pets: ["cat"] });
			valueOf(again.release());
		}),
	);

	it(
		"stores both sides of a trade",
		live((scratch) => {
			const profiles = profilesOf(scratch);
			const [seller, buyer] = ["seller", "buyer"].map((key) => load(scratch, profiles, key).profile);
			valueOf(seller.edit((data) => data.pets.push("cat")));
			valueOf(buyer.edit((data) => (data.coins = 50)));
			valueOf(
				trade([seller, buyer], (from, to) => {
					to.pets.push(from.pets.pop()!);
					to.coins -= 30;
					from.coins += 30;
				}),
			);
			const [sold, bought] = [
				{ coins: 30, pets: [] },
				{ coins: 20, pets: ["cat"] },
			];
			assertSame([valueOf(profiles.view("seller")), valueOf(profiles.view("buyer"))], [sold, bought]);
			assertReleasedWith(scratch, seller, "seller", sold);
			assertReleasedWith(scratch, buyer, "buyer", bought);
		}),
	);

	it(
		"takes over from a crashed holder, with a change that only its journal has",
		live((scratch) => {
			const rival = startRival();
			const held = load(scratch, profilesOf(scratch, rival.library.getProfiles), "player");
			valueOf(held.profile.edit((data) => (data.coins = 7)));
			scratch.eventually(() =>
				assert(holdsChanges(held.journal, held.session), "the journal never got the change"),
			);
			rival.crash();
			assertSame(recordOf(scratch, "player").data, { coins: 0, pets: [] });

			const { profile } = load(scratch, profilesOf(scratch), "player");
			assertSame([profile.get().coins, readJournal(held.journal)?.sealed], [7, true]);
			assertReleasedWith(scratch, profile, "player", { coins: 7, pets: [] });
		}),
	);

	it(
		"finishes the work of a caller whose thread is cancelled",
		outlivesCaller((work) => task.cancel(task.spawn(work))),
	);

	const whereScriptsRun = inDoomedScript(() => {}) ? it : itSKIP;
	whereScriptsRun("finishes the work of a caller whose script is destroyed", outlivesCaller(inDoomedScript));
};
