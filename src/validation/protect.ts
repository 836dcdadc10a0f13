import { describeThrown, Problem } from "../engine/problem";

let protectedThread: thread | undefined;

/**
 * Runs a game's callback so that neither a throw nor a yield gets out. Inside `UpdateAsync` the engine would
 * swallow both, and they would look like a cancel.
 */
export function protect<A extends unknown[]>(
	role: string,
	callback: (...args: A) => unknown,
	...args: A
): LuaTuple<[problem: Problem | undefined, first?: unknown, second?: unknown, third?: unknown]> {
	const thread = coroutine.create(callback);
	const outer = protectedThread;
	protectedThread = thread;
	const [ok, first, second, third] = coroutine.resume(thread, ...args);
	protectedThread = outer;
	if (!ok) {
		const cause = describeThrown(first);
		return $tuple(
			new Problem({ kind: "transformFailed", reason: `the ${role} threw, so nothing changed: ${cause}`, cause }),
		);
	}
	if (coroutine.status(thread) !== "dead") {
		coroutine.close(thread);
		const reason = `the ${role} yielded, so nothing changed. Do the waiting before the call, outside the ${role}.`;
		return $tuple(new Problem({ kind: "transformFailed", reason }));
	}
	return $tuple(undefined, first, second, third);
}

/** Ends a protected callback that is about to wait, before the call that it would wait for has any effect. */
export function haltIfProtected(): void {
	if (protectedThread === coroutine.running()) coroutine.yield();
}
