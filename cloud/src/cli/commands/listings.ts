import { limitOption, prefixOption, scopeOption, time, wholeNumber } from "../arguments";
import { formatDate, note } from "../output";
import { connect, type Program } from "../session";

async function show<T>(listing: AsyncIterable<T>, limit: number | undefined, print: (item: T, rank: number) => void) {
	let count = 0;
	for await (const item of listing) {
		print(item, ++count);
		if (count === limit) return;
	}
	if (count === 0) note("Nothing found.");
}

export function addListings(program: Program): void {
	program
		.command("stores")
		.description("list the standard stores")
		.addOption(prefixOption())
		.option("--include-removed", "include deleted stores")
		.addOption(limitOption())
		.action(async ({ limit, ...options }) => {
			const { client, output } = connect(program);
			await show(client.listStores(options), limit, (store) =>
				output.result(store, store.isDeleted ? `${store.name}  (deleted)` : store.name),
			);
		});

	program
		.command("keys")
		.description("list a store's keys")
		.argument("<store>")
		.addOption(scopeOption().conflicts("allScopes"))
		.addOption(prefixOption().conflicts("allScopes"))
		.option("--all-scopes", "list every scope, as scope/key")
		.option("--include-removed", "include removed keys")
		.addOption(limitOption())
		.action(async (name, { scope, prefix, allScopes, includeRemoved, limit }) => {
			const { client, output } = connect(program);
			const store = client.getStore(name, { scope });
			if (allScopes) {
				await show(store.listEveryScope({ includeRemoved }), limit, (id) =>
					output.result(id, `${id.scope}/${id.key}`),
				);
			} else await show(store.listKeys({ prefix, includeRemoved }), limit, (key) => output.result({ key }, key));
		});

	program
		.command("versions")
		.description("list an entry's versions, newest first")
		.argument("<store>")
		.argument("<key>")
		.addOption(scopeOption())
		.option("--min-time <time>", "only versions from this time on", time)
		.option("--max-time <time>", "only versions up to this time", time)
		.addOption(limitOption())
		.action(async (name, key, { scope, limit, ...range }) => {
			const { client, output } = connect(program);
			await show(client.getStore(name, { scope }).listVersions(key, range), limit, (item) =>
				output.result(
					item,
					`${item.version}  ${formatDate(item.createdTime)}${item.isDeleted ? "  (removed)" : ""}`,
				),
			);
		});

	program
		.command("leaderboard")
		.description("list an ordered store, highest value first")
		.argument("<store>")
		.addOption(scopeOption())
		.option("--ascending", "lowest value first")
		.option("--min <value>", "the lowest value to include", wholeNumber())
		.option("--max <value>", "the highest value to include", wholeNumber())
		.addOption(limitOption().default(10))
		.action(async (name, { scope, limit, ...sort }) => {
			const { client, output } = connect(program);
			await show(client.getOrderedStore(name, { scope }).listSorted(sort), limit, (entry, rank) =>
				output.result({ rank, ...entry }, `${rank}. ${entry.key}  ${entry.value}`),
			);
		});
}
