import type { MethodTimes } from "../figures";
import { FEATURE_CASES } from "./featureCases";
import { timeCase } from "./timeCase";

export function main(): MethodTimes[] {
	return FEATURE_CASES.map((each) => timeCase(each, ["typescript", "luau"]));
}
