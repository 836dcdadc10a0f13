import { counter } from "./counter";
import type { Input } from "./figures";
import { hotKey } from "./hotKey";
import { ranks } from "./ranks";

const TRIALS = { hotKey, counter, ranks };

export function main(inputs: readonly Input[]): defined[] {
	return inputs.map((input) => TRIALS[input.trial](input));
}
