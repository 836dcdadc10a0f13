import { runProgram } from "../programs";
import { scratchDirectory, writeFiles } from "../scratch";

const SERVICES = ["DataStoreService", "MessagingService", "Players", "MarketplaceService"];
/** The analyser knows nothing of Roblox. */
const ROBLOX = `type Player = { Name: string }; ${SERVICES.map((name) => `type ${name} = {}`).join("; ")}`;

/** Type-checks a script against the model's root. `link` is a module between the two, which finds the root as `ROOT`. */
export function analyse(root: string, script: string, { solver = "new", link = "" } = {}): void {
	const directory = writeFiles(scratchDirectory(), {
		"Enum.luau": "export type ProductPurchaseDecision = {}\nexport type ReceiptDecision = {}\nreturn {}",
		"root.luau": root
			.replace(/require\(script[\w.]*\)/g, "({} :: any)")
			.replace("\n\n", `\nlocal Enum = require("./Enum"); ${ROBLOX}\n`),
		"link.luau": link.replace("ROOT", `"./root"`),
		"game.luau": `--!strict\nlocal SafeDataStore = require("./${link === "" ? "root" : "link"}") type Player = { Name: string }\n${script}`,
	});
	runProgram("luaur-analyze", [`--solver=${solver}`, "root.luau", "link.luau", "game.luau"], directory);
}
