import { t } from "@rbxts/t";
import type { ReleaseReason, Result } from "../../src";
import { assertMentions, assertSame, errorOf, valueOf } from "../support/harness";
import { OLD_LIBRARIES, OLD_STORE } from "../support/oldGames";
import { CAN_LOAD_ON_SERVERS } from "../support/peers";
import { add, OLD_KEY, setUpRollout, withEntry } from "./rollout";
import { commitsTo } from "./support";

export = () => {
	if (!CAN_LOAD_ON_SERVERS) SKIP();

	for (const library of OLD_LIBRARIES) {
		describe(`beside ${library}`, () => {
			it("keeps one history for a player who goes from new servers to old ones and back", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a, b] = [addOld(), addNew(), addNew()];
				a.visit("new player");
				old.visit("old");
				b.visit("new");
				a.visit("new again");
				old.visit("old again");
				const entries = ["new player", "old", "new", "new again", "old again"];
				assertSame(
					[valueOf(a.run(() => a.profiles.view(1)))?.entries, a.visit(), old.visit()],
					[entries, entries, entries],
				);
				assertSame([world.backend.read(OLD_KEY)?.userIds, a.server.warnings, b.server.warnings], [[1], [], []]);
			});

			it("waits for an old server, and takes what it saved", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				const session = old.load();
				session.add("unsaved");
				// Lapis cannot be asked to let go.
				if (library === "Lapis") old.server.task.delay(20, session.release);
				assertSame([a.load().get().entries, session.isActive()], [["unsaved"], false]);
				expect(world.now() < 70).to.equal(true);
			});

			it("makes an old server wait, and hands over all its progress", () => {
				const { addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				const profile = a.load();
				let reason: ReleaseReason | undefined;
				profile.onReleased((why) => (reason = why));
				add(profile, "unsaved");
				if (library === "Lapis") a.server.task.delay(10, () => profile.release());
				assertSame(
					[old.load().data().entries, reason],
					[["unsaved"], library === "Lapis" ? "released" : "handedOver"],
				);
			});

			it("loses nothing that was saved when the release is reverted, by a shutdown or a crash", () => {
				const { world, addOld, addNew, stored, crash } = setUpRollout(library);
				const [a, b] = [addNew(), addNew()];
				const [first, second] = [a.load(1), b.load(2)];
				add(first, "at shutdown");
				add(second, "saved");
				valueOf(b.run(() => second.save()));
				world.advance(0.2);
				a.server.shutdown();
				expect(stored().isLocked).to.equal(false);
				crash(b);
				const old = addOld();
				assertSame([old.load("1").data().entries, old.load("2").data().entries], [["at shutdown"], ["saved"]]);
			});

			it("keeps what the journal has after a crash, unless an old server has played on", () => {
				const { world, addNew } = setUpRollout(library);
				const a = addNew();
				add(a.load(), "journalled");
				world.advance(1);
				a.server.crash();
				assertSame(addNew().visit(), ["journalled"]);
				expect(world.now() < 20).to.equal(true);
			});

			it("grants a receipt once, whichever release sees it first, and adds nothing to the data", () => {
				const { addOld, addNew } = setUpRollout(library);
				const keys = ["entries", "recentPurchases", "PurchaseIdCache", "MetaTags"];
				const old = addOld();
				const a = addNew();
				const profile = a.load();
				valueOf(a.run(() => profile.grant("ours", (data) => withEntry(data, "ours"))));
				a.run(() => profile.release());
				const session = old.load();
				for (const id of ["ours", "theirs"]) expect(old.run(() => session.grant(id, id))).to.equal(true);
				old.run(() => session.release());
				const again = a.load();
				for (const id of ["ours", "theirs"])
					valueOf(a.run(() => again.grant(id, (data) => withEntry(data, id))));
				assertSame(again.get().entries, ["ours", "theirs"]);
				const fields = keys.filter((name) => name in again.get());
				assertSame(fields, library === "Lapis" ? ["entries", "recentPurchases"] : ["entries"]);
			});

			it("ends its session when an old server takes the lock", () => {
				const { world, addOld, addNew, stored } = setUpRollout(library);
				const a = addNew();
				const profile = a.load();
				let ending: Result<undefined> | undefined;
				profile.onEnded((result) => (ending = result));
				const seconds = library === "Lapis" ? 1900 : 100;
				a.server.startOutage("all", seconds);
				add(profile, "cut off");
				world.advance(seconds - 95);
				const old = addOld();
				old.visit("old");
				old.server.crash();
				world.advance(400);
				errorOf(ending, "released");
				assertSame([profile.isActive(), stored().entries, a.visit()], [false, ["old"], ["old"]]);
			});

			it("saves as quickly while write-backs fail, and catches up", () => {
				const { world, addNew, stored } = setUpRollout(library);
				const a = addNew();
				const profile = a.load();
				a.server.failNext({ store: OLD_STORE, message: "509: blocked", times: 2 });
				a.server.failNext({ store: OLD_STORE, times: 4 });
				const startedAt = world.now();
				add(profile, "saved");
				valueOf(a.run(() => profile.save()));
				valueOf(a.run(() => profile.grant("paid", (data) => withEntry(data, "paid"))));
				valueOf(a.run(() => profile.release()));
				assertSame([world.now() - startedAt < 1.5, stored().entries], [true, []]);
				world.advance(60);
				assertSame([stored().entries, stored().isLocked], [["saved", "paid"], false]);
				assertMentions(a.server.warnings[0], "write-back", "Old/1");
			});

			it("makes no more requests of the old key than the old library did", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				a.visit();
				const [profile, session] = [a.load(1), old.load("2")];
				for (const minute of $range(1, 31)) {
					world.advance(60);
					add(profile, `${minute}`);
					session.add(`${minute}`);
				}
				a.run(() => profile.release());
				old.run(() => session.release());
				world.advance(10);
				const count = (key: string) =>
					commitsTo(world, OLD_STORE)
						.filter((commit) => commit.key === key)
						.size();
				const FIRST_VISIT = 2;
				expect(count("1") - FIRST_VISIT <= count("2")).to.equal(true);
				expect(count("1") >= count("2")).to.equal(true);
			});

			it("takes a dead old server's lock when that library would", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				old.visit("old");
				old.load();
				old.server.crash();
				errorOf(
					a.run(() => a.profiles.load(1, { timeout: 30 })),
					"locked",
				);
				if (library === "Lapis") world.advance(1770);
				assertSame(a.visit(), ["old"]);
			});

			it("only reads, and waits out a live lock, with writeBack false", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew({ writeBack: false })];
				const session = old.load();
				session.add("old");
				errorOf(
					a.run(() => a.profiles.load(1, { timeout: 100 })),
					"locked",
				);
				old.run(() => session.release());
				assertSame(
					[a.visit("new"), world.backend.read({ store: "Players", key: 1 })?.userIds],
					[["old", "new"], [1]],
				);
				expect(commitsTo(world, OLD_STORE).some(({ server }) => server === a.server.id)).to.equal(false);
			});

			it("restores and erases in both keys", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				a.visit("kept");
				const { version } = valueOf(a.run(() => a.profiles.listVersions(1).collect()))[0];
				old.server.crash();
				world.advance(3600);
				const later = addOld();
				later.visit("undone");
				valueOf(a.run(() => a.profiles.restore(1, version)));
				assertSame([later.visit(), a.visit()], [["kept"], ["kept"]]);
				valueOf(a.run(() => a.profiles.erase(1)));
				world.advance(5);
				expect(world.backend.read(OLD_KEY)?.value).to.equal(undefined);
				later.visit("afresh");
				assertSame(a.visit(), ["afresh"]);
			});

			it("gives the lock back when the old data cannot be taken up", () => {
				const { world, addOld, addNew, stored } = setUpRollout(library);
				const [old, a] = [addOld(), addNew({}, { schema: { entries: t.array(t.literal("good")) } })];
				a.visit("good");
				old.visit("bad");
				errorOf(
					a.run(() => a.profiles.load(1)),
					"invalidStoredData",
				);
				world.advance(2);
				assertSame([stored().entries, stored().isLocked], [["good", "bad"], false]);
			});
		});
	}
};
