import { spawnSync } from "node:child_process";
import { program } from "commander";
import { buildSpecs } from "./build/compile";
import { runCommand } from "./command";
import { vmFlag } from "./flags";
import { formatReport, runSpecs } from "./specs/runSpecs";
import type { Vm } from "./vm/run";

program
	.name("npm test --")
	.description("Runs the TestEZ specs. With no arguments, it runs the Open Cloud client's tests first.")
	.argument("[filter...]", "run only the specs whose full name contains this text")
	.addOption(vmFlag())
	.parse();

function cloudTestsPass(): boolean {
	return spawnSync("npm test --workspace cloud", { shell: true, stdio: "inherit" }).status === 0;
}

runCommand(async () => {
	const cloudFailed = process.argv.length === 2 && !cloudTestsPass();
	const report = await runSpecs(buildSpecs(), { filter: program.args.join(" "), ...program.opts<{ vm: Vm }>() });
	if (cloudFailed) report.failures.push({ name: "the Open Cloud client", message: "Its report is above." });
	console.log(formatReport(report));
	return report.failures.length === 0;
});
