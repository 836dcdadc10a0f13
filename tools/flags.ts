import { InvalidArgumentError, Option } from "commander";
import { VMS } from "./vm/run";

export function vmFlag(): Option {
	return new Option("--vm <name>", "the Luau VM").choices(VMS).default("embedded");
}

/** A parser for a flag that takes a number in a range. */
export function numberFlag(kind: "whole number" | "number", min: number, max: number): (text: string) => number {
	return (text) => {
		const value = text.trim() === "" ? NaN : Number(text);
		if (value >= min && value <= max && (kind === "number" || Number.isInteger(value))) return value;
		throw new InvalidArgumentError(`It takes a ${kind} from ${min} to ${max}.`);
	};
}
