/** A Luau expression for anything that JSON can hold. */
export function toLuau(value: unknown): string {
	if (value === undefined || value === null) return "nil";
	if (typeof value === "string") {
		return `"${value.replace(/[^ -~]|["\\]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`)}"`;
	}
	if (Array.isArray(value)) return `{${value.map(toLuau).join(",")}}`;
	if (typeof value !== "object") return String(value);
	return `{${Object.entries(value).map(([key, item]) => `[${toLuau(key)}]=${toLuau(item)}`)}}`;
}
