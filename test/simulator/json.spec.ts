import { decodeJson, encodeJson } from "../../src/simulator";
import { copyAsStored } from "../../src/simulator/serialization/copy";
import { assertSame, assertThrows, tableOf } from "./support";

export = () => {
	it("writes the text that Roblox writes", () => {
		expect(encodeJson([1, -0.5, true, [], { a: "b" }])).to.equal('[1,-0.5,true,[],{"a":"b"}]');
		expect(encodeJson(`é/"\\\n${string.char(31, 127)}`)).to.equal(`"é/\\"\\\\\\n\\u001F${string.char(127)}"`);
		expect(encodeJson(0 / 0)).to.equal('{"m":null,"t":"numeric","v":"nan"}');
		expect(encodeJson(buffer.fromstring("hello"))).to.equal('{"m":null,"t":"buffer","base64":"aGVsbG8="}');
	});

	it("writes an exponent with no plus sign and no leading zero", () => {
		expect(encodeJson([1e300, 1e-7, -2.5e-10, 1e100, 100])).to.equal("[1e300,1e-7,-2.5e-10,1e100,100]");
	});

	it("refuses a number that is too large for a double", () => {
		for (const text of ["1e400", "[-1e400]"]) assertThrows(() => decodeJson(text), "Can't parse JSON");
	});

	it("counts a null inside an array toward its length", () => {
		for (const text of ["[1,null,3]", "[1,null,null,null,5]"]) {
			const decoded = decodeJson(text) as unknown[];
			expect(decoded.size()).to.equal(text.split(",").size());
			expect(encodeJson(copyAsStored(decoded))).to.equal(text);
		}
	});

	it("writes null for a type that JSON lacks", () => {
		expect(encodeJson([() => {}, new Vector3()])).to.equal("[null,null]");
	});

	it("throws on invalid UTF-8 and on 600 levels", () => {
		let deep: unknown[] = [];
		for (let level = 1; level < 600; level++) deep = [deep];
		assertThrows(() => encodeJson({ [string.char(255)]: 1 }), "Can't convert to JSON");
		assertThrows(() => encodeJson(deep), "Can't convert to JSON");
	});

	it("takes a table that appears twice for two tables, not a cycle", () => {
		const twice = [1];
		expect(encodeJson([twice, twice])).to.equal("[[1],[1]]");
	});

	it("reads white space, escapes, exponents and null", () => {
		const decoded = decodeJson(
			' { "a" : [ 1E2 , null , -2.5e-1 ] ,\n"b" : "\\ud83d\\ude00\\u00e9\\/" , "c" : null } ',
		);
		assertSame(decoded, { a: tableOf([1, 100], [3, -0.25]), b: "😀é/" });
	});

	it("refuses text that is not JSON", () => {
		for (const text of [
			"",
			"[1,]",
			"[1 2]",
			'{"a"}',
			"{a:1}",
			'"open',
			'"\\x"',
			"nan",
			"0x10",
			"1 1",
			"-",
			"tru",
		]) {
			assertThrows(() => decodeJson(text), "Can't parse JSON");
		}
	});

	it("gives back buffers of every length", () => {
		for (const size of $range(0, 7)) {
			const bytes = string.char(255, 0, 254, 1, 128, 62, 63).sub(1, size);
			expect(buffer.tostring(decodeJson(encodeJson(buffer.fromstring(bytes))) as buffer)).to.equal(bytes);
		}
	});

	it("copies a value with the same losses as encoding and decoding it", () => {
		const lossy = [tableOf([1, "a"], ["x", 1]), tableOf([7.9, { b: [] }], [-3, math.huge]), 1e300, 5e-324];
		assertSame(copyAsStored(lossy), decodeJson(encodeJson(lossy)));
	});
};
