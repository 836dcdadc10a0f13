/** A failure whose message says all that the user needs, so it is shown without a stack. */
export class Failure extends Error {}

/** Runs a command's body, which answers whether it succeeded. */
export function runCommand(body: () => Promise<boolean>): void {
	// The reader has seen enough, as `head` does.
	process.stdout.on("error", (error: NodeJS.ErrnoException) => {
		if (error.code !== "EPIPE") throw error;
	});
	body().then(
		(succeeded) => (process.exitCode = succeeded ? 0 : 1),
		(error: unknown) => {
			console.error(error instanceof Failure ? error.message : error);
			process.exitCode = 1;
		},
	);
}
