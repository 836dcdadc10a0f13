// Only type-checked. Each `@ts-expect-error` fails the check if the line below it compiles.
import { getCounter, getLeaderboard } from "../../src";

const kills = getCounter("Kills");
kills.add();
// @ts-expect-error A counter adds numbers.
kills.add("1");
const total = kills.get({ timeout: 5 });
// @ts-expect-error `ok` has to be checked first.
print(total.value);
if (total.ok) total.value satisfies number;

const best = getLeaderboard("Best", { keep: "lowest", period: "week" });
// @ts-expect-error There is no such period.
getLeaderboard("Best", { period: "year" });
// @ts-expect-error A score is needed.
best.submit(1042);
const top = best.top(10, { periodsAgo: 1 });
if (top.ok) top.value[0].key satisfies string;
const rank = best.rankOf(9000);
if (rank.ok) rank.value.exact satisfies boolean;
const removed = best.remove(1042);
// @ts-expect-error The key may have had no entry.
if (removed.ok) removed.value satisfies number;
