import { MAX_VALUE_BYTES } from "../../src/shared/limits";
import { isProblem } from "../../src/engine/problem";
import { walk } from "../../src/validation/walk";
import type { CaptureTimes, Shape } from "../figures";
import { checkingCopy, cloningCopy, plainCopy } from "./copies";
import { bestOf, timing } from "./sampling";
import { makeValue } from "./values";

export function main(inputs: readonly { readonly shape: Shape; readonly bytes: number }[]): CaptureTimes[] {
	return inputs.map(({ shape, bytes }) => {
		const value = makeValue(shape, bytes);
		const [capture, plain, cloning, checking] = bestOf(bytes > 1e6 ? 4 : 40, [
			timing(() => assert(!isProblem(walk(value, MAX_VALUE_BYTES)))),
			timing(() => plainCopy(value)),
			timing(() => cloningCopy(value)),
			timing(() => checkingCopy(value)),
		]);
		return { capture, plain, cloning, checking };
	});
}
