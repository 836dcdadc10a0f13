// Roblox's binary model format, as far as the instances, their names and their scripts go.
import { readFileSync } from "node:fs";
import { decompress as unzstd } from "fzstd";
import { decompressBlock } from "lz4js";
import { mount, type Tree } from "../build/tree";
import { Failure } from "../command";
import { describe, single } from "./items";

const SIGNATURE = "<roblox!";
const HEADER_BYTES = 32;
const CHUNK_HEADER_BYTES = 16;
const ZSTD_MAGIC = 0xfd2fb528;
const TYPES = { string: 1, boolean: 2, enum: 0x12 };
const WANTED = ["Name", "Source", "Disabled", "RunContext"];
const NO_PARENT = -1;

interface Instance {
	readonly className: string;
	readonly properties: Record<string, unknown>;
	readonly children: Instance[];
}

class Reader {
	private offset = 0;

	constructor(private readonly data: Buffer) {}

	byte(): number {
		return this.data.readUInt8(this.offset++);
	}

	number(): number {
		return this.data.readUInt32LE((this.offset += 4) - 4);
	}

	string(): string {
		const length = this.number();
		return this.data.toString("utf8", this.offset, (this.offset += length));
	}

	/** Big-endian numbers, stored with all the first bytes first. */
	interleaved(count: number): number[] {
		const start = (this.offset += 4 * count) - 4 * count;
		const read = (index: number) =>
			[0, 1, 2, 3].reduce((sum, place) => sum * 256 + this.data.readUInt8(start + place * count + index), 0);
		return Array.from({ length: count }, (_, index) => read(index));
	}

	/** Each is a zigzag difference from the one before. */
	referents(count: number): number[] {
		let last = 0;
		return this.interleaved(count).map((value) => (last += (value >>> 1) ^ -(value & 1)));
	}
}

function* chunksOf(bytes: Buffer): Generator<[name: string, reader: Reader]> {
	for (let offset = HEADER_BYTES; ;) {
		const name = bytes.toString("latin1", offset, offset + 4);
		const [packed, size] = [bytes.readUInt32LE(offset + 4), bytes.readUInt32LE(offset + 8)];
		if (name === "END\0") return;
		offset += CHUNK_HEADER_BYTES;
		let data = bytes.subarray(offset, (offset += packed || size));
		if (packed >= 4 && data.readUInt32LE() === ZSTD_MAGIC) data = Buffer.from(unzstd(data));
		else if (packed > 0) decompressBlock(data, (data = Buffer.alloc(size)), 0, packed, 0);
		yield [name, new Reader(data)];
	}
}

function readProperty(reader: Reader, instances: readonly Instance[]): void {
	const name = reader.string();
	if (!WANTED.includes(name)) return;
	const type = reader.byte();
	const enums = type === TYPES.enum ? reader.interleaved(instances.length) : [];
	instances.forEach(({ properties }, index) => {
		properties[name] =
			type === TYPES.string ? reader.string() : type === TYPES.boolean ? reader.byte() === 1 : enums[index];
	});
}

function readRoots(bytes: Buffer): Instance[] {
	const roots: Instance[] = [];
	const byClass = new Map<number, Instance[]>();
	const byReferent = new Map<number, Instance>();
	for (const [name, reader] of chunksOf(bytes)) {
		if (name === "INST") {
			const [id, className] = [reader.number(), reader.string(), reader.byte()];
			const referents = reader.referents(reader.number());
			for (const referent of referents) byReferent.set(referent, { className, properties: {}, children: [] });
			byClass.set(
				id,
				referents.map((referent) => byReferent.get(referent)!),
			);
		} else if (name === "PROP") {
			readProperty(reader, byClass.get(reader.number())!);
		} else if (name === "PRNT") {
			const [, count] = [reader.byte(), reader.number()];
			const [children, parents] = [reader.referents(count), reader.referents(count)];
			parents.forEach((parent, index) => {
				const siblings = parent === NO_PARENT ? roots : byReferent.get(parent)!.children;
				siblings.push(byReferent.get(children[index]!)!);
			});
		}
	}
	return roots;
}

function toTree({ className, properties, children }: Instance, label: string): Tree {
	const below = children.flatMap((child) => {
		const name = String(child.properties.Name);
		return mount(toTree(child, `${label}/${name}`), [name]);
	});
	return [...describe(single(className, `${label}.luau`), { properties }), ...below];
}

/** `label` is what error messages call the file. */
export function readBinaryModel(file: string, label: string): Tree {
	const bytes = readFileSync(file);
	const unreadable = new Failure(`${label} is not a whole binary Roblox model. Save or build it again.`);
	if (bytes.toString("latin1", 0, SIGNATURE.length) !== SIGNATURE) throw unreadable;
	let roots: Instance[];
	try {
		roots = readRoots(bytes);
	} catch {
		throw unreadable;
	}
	if (roots.length !== 1) throw new Failure(`${label} has ${roots.length} instances at its top, and Rojo takes one.`);
	return toTree(roots[0]!, label);
}
