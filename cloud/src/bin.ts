#!/usr/bin/env node
import { Console } from "node:console";
import { addBackupCommands } from "./cli/commands/backup";
import { addBulkCommands } from "./cli/commands/bulk";
import { addEntryCommands } from "./cli/commands/entries";
import { addEraseUser } from "./cli/commands/eraseUser";
import { addExperienceCommands } from "./cli/commands/experience";
import { addListings } from "./cli/commands/listings";
import { addStandInCommand } from "./cli/commands/standIn";
import { note } from "./cli/output";
import { createProgram, exitWith, outlastLostWrites, outputOf } from "./cli/session";
import { CloudError, describeThrown } from "./errors";

/** What a shell reports for a program whose reader has gone, as with `| head`. */
const BROKEN_PIPE = 141;

const program = createProgram();
addListings(program);
addEntryCommands(program);
addExperienceCommands(program);
addBulkCommands(program);
addBackupCommands(program);
addEraseUser(program);
addStandInCommand(program);

function report(thrown: unknown): void {
	const cause = thrown instanceof Error && thrown.cause ? ` (${describeThrown(thrown.cause)})` : "";
	const error = thrown instanceof CloudError ? thrown.toJSON() : { message: describeThrown(thrown) + cause };
	outputOf(program).problem({ error }, error.message);
	exitWith("outcome" in error && error.outcome === "unknown" ? "unknown" : "failed");
}

function reportStall(): void {
	note("Stopped early, because the script never finished loading.");
	exitWith("failed");
}

// Standard output is for results, so a script's logging goes to standard error.
globalThis.console = new Console(process.stderr);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
	if (error.code === "EPIPE") process.exit(BROKEN_PIPE);
	throw error;
});
// Node exits with 0 when nothing is left to wait for, even in the middle of a command.
process.once("beforeExit", reportStall);

void program
	.parseAsync()
	.catch(report)
	.then(outlastLostWrites)
	.finally(() => process.off("beforeExit", reportStall));
