//!native
//!optimize 2

/** Two primes, and factors small enough that every product is exact in a double. */
const [PRIME_A, PRIME_B] = [2_147_483_647, 2_147_483_629];
const [FACTOR_A, FACTOR_B] = [1_000_003, 1_999_993];
const TAGS = { nothing: 1, no: 2, yes: 3, number: 4, text: 5, bytes: 6, array: 7, fields: 8 };

const scratch = buffer.create(8);

// One digest's state. It neither yields nor runs the game's code, so two never overlap.
let a = 0;
let b = 0;

function add(word: number): void {
	a = (a * FACTOR_A + word) % PRIME_A;
	b = (b * FACTOR_B + word) % PRIME_B;
}

function addBytes(tag: number, bytes: buffer): void {
	const size = buffer.len(bytes);
	const whole = size - (size % 4);
	add(tag);
	add(size);
	for (const offset of $range(0, whole - 4, 4)) add(buffer.readu32(bytes, offset));
	for (const offset of $range(whole, size - 1)) add(buffer.readu8(bytes, offset));
}

function addTable(fields: Map<string, unknown>): void {
	const items = fields as unknown as defined[];
	const names: string[] = [];
	if (items.isEmpty()) for (const [name] of fields) names.push(name);
	names.sort();
	add(items.isEmpty() ? TAGS.fields : TAGS.array);
	add(items.size() + names.size());
	for (const index of $range(0, items.size() - 1)) addValue(items[index]);
	for (const name of names) {
		addValue(name);
		addValue(fields.get(name));
	}
}

function addValue(value: unknown): void {
	if (typeIs(value, "number")) {
		// JSON may lose the sign of a zero.
		buffer.writef64(scratch, 0, value === 0 ? 0 : value);
		addBytes(TAGS.number, scratch);
	} else if (typeIs(value, "string")) addBytes(TAGS.text, buffer.fromstring(value));
	else if (typeIs(value, "buffer")) addBytes(TAGS.bytes, value);
	else if (typeIs(value, "table")) addTable(value as Map<string, unknown>);
	else add(value === undefined ? TAGS.nothing : value === true ? TAGS.yes : TAGS.no);
}

/**
 * 62 bits that tell whether a storable value has changed. It is part of the stored format. JSON would not do, as the
 * order of its fields is not fixed.
 */
export function digest(value: unknown): string {
	a = 0;
	b = 0;
	addValue(value);
	return "%08x%08x".format(a, b);
}
