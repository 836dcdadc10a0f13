import type { MethodTimes } from "../figures";
import { METHOD_CASES } from "./methodCases";
import { timeCase } from "./timeCase";

export function main(): MethodTimes[] {
	return METHOD_CASES.map((each) => timeCase(each, ["bare"]));
}
