import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { z } from "zod";
import { DEFAULT_SCOPE } from "../../../src/shared/limits";

export function wholeNumber(min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
	return (text: string): number => {
		const number = Number(text);
		if (!/^[-+]?\d+$/.test(text) || !Number.isSafeInteger(number)) {
			throw new InvalidArgumentError("Expected a whole number below 2^53 in size.");
		}
		if (number < min) throw new InvalidArgumentError(`Expected at least ${min}.`);
		if (number > max) throw new InvalidArgumentError(`Expected at most ${max}.`);
		return number;
	};
}

export function fraction(text: string): number {
	if (/^(0|0?\.\d+)$/.test(text)) return Number(text);
	throw new InvalidArgumentError("Expected a fraction from 0 up to but not including 1, such as 0.1.");
}

/** A time without a zone would mean something else on each operator's machine. */
export function time(text: string): Date {
	if (z.iso.datetime({ offset: true }).safeParse(text).success) return new Date(text);
	throw new InvalidArgumentError("Expected a time with its zone, such as 2026-05-01T12:00:00Z.");
}

export function repeated(text: string, earlier: string[] = []): string[] {
	return [...earlier, text];
}

export const keyOption = () => new Option("--key <key>", "only this key; repeatable").argParser(repeated);
export const scopeOption = () => new Option("--scope <scope>", "the store's scope").default(DEFAULT_SCOPE);
export const prefixOption = () => new Option("--prefix <text>", "only names that start with this");
export const orderedOption = () => new Option("--ordered", "use the ordered store of this name");
export const limitOption = () => new Option("--limit <count>", "stop after this many").argParser(wholeNumber(1));
export const lifetimeUsersOption = () =>
	new Option("--lifetime-users <count>", "everyone who ever joined, for the storage limit").argParser(wholeNumber(0));
