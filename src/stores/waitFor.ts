import { Latch } from "../engine/latch";
import { Result } from "../shared/result";
import { Runtime } from "./runtime";

/** Yields the game's thread until `start` has a result. The work itself is in no thread that the game could end. */
export function waitFor<T>(runtime: Runtime, start: (onResult: (result: Result<T>) => void) => void): Result<T> {
	const answer = new Latch<Result<T>>(runtime.platform.task);
	start((result) => answer.open(result));
	return answer.wait();
}
