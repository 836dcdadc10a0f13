import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { buildPatchedSpecs } from "../build/patch";
import { formatReport, runSpecs, type SpecOptions } from "../specs/runSpecs";
import { VMS } from "../vm/run";
import { runEntry } from "../vm/runEntry";
import { placeWith } from "./fixtures";

for (const vm of VMS) {
	const run = async (body: string, options?: SpecOptions) => {
		const place = placeWith("test/sample.spec", `--!optimize 2\nreturn function()\n${body}\nend`);
		return formatReport(await runSpecs(place, { vm, ...options }));
	};

	describe(`the spec runner on the ${vm} VM`, () => {
		it("counts passed and skipped specs", async () => {
			const report = await run(`it("a", function() task.wait(5) end) itSKIP("b", error)`);
			assert.equal(report, "1 passed, 0 failed, 1 skipped");
		});

		it("names a failed spec and quotes its line", async () => {
			const report = await run(`it("adds", function()\nexpect(typeof(1)).to.equal("table")\nend)`);
			assert.match(report, /^FAILED sample adds\n {2}test\/sample.spec.luau:4: .*\n +> expect\(typeof\(1\)\)/);
			assert.match(report, /\n0 passed, 1 failed$/);
		});

		it("filters by plain text in any case, and keeps the hooks", async () => {
			const specs = `local ready beforeEach(function() ready = true end)
				it("Saves 100%", function() assert(ready) end) it("loads", error)`;
			assert.equal(await run(specs, { filter: "saves 100%" }), "1 passed, 0 failed");
		});

		const failures: [name: string, body: string, message: RegExp, options?: SpecOptions][] = [
			["an error in a spawned thread", `it("a", function() task.spawn(error, "boom") end)`, /boom[^]*0 passed/],
			["an error after the last spec", `it("a", function() task.delay(9, error, "boom") end)`, /boom/],
			["an error while planning", `describe("a", function() error("boom") end)`, /boom/],
			["a spec that does not compile", `it(`, /sample.spec.luau:4/],
			["a focused spec", `itFOCUS("a", function() end)`, /"test sample a" is focused/],
			["a focused file", `FOCUS() it("a", function() end)`, /"test sample" is focused/],
			["a filter that matches nothing", `it("a", print)`, /No spec's name contains "zebra"/, { filter: "zebra" }],
			["a spec that is never resumed", `it("a", function() coroutine.yield() end)`, /sample a\n.*never ended/],
			["endless waiting", `it("a", function() while task.wait(60) do end end)`, /sample a\n.*never ended/],
			["an endless loop", `it("a", function() while true do end end)`, /never ended.*5 s/, { timeout: 5 }],
		];
		for (const [name, body, message, options] of failures) {
			it(`fails on ${name}`, async () => {
				const report = await run(body, options);
				assert.match(report, message);
				assert.match(report, /, 1 failed$/);
			});
		}
	});

	describe(`an entry module on the ${vm} VM`, () => {
		it("takes and returns JSON values, and prints", async () => {
			const place = placeWith(
				"bench/echo",
				`return { main = function(input) print(input.text) return input end }`,
			);
			const input = { text: 'é "😀" \\ 100%\n', list: [1.5, true, { nested: -1e-7 }] };
			const printed: string[] = [];
			assert.deepEqual(
				await runEntry(place, "bench/echo", input, { vm, print: (line) => printed.push(line) }),
				input,
			);
			assert.deepEqual(printed, [input.text]);
		});

		it("throws its error", async () => {
			const place = placeWith("bench/broken", `return { main = function() error("boom") end }`);
			await assert.rejects(runEntry(place, "bench/broken", undefined, { vm }), /broken.luau:1: boom/);
		});
	});
}

describe("patching", () => {
	it("refuses an edit that is stale or ambiguous", () => {
		const patch = (find: string) => () => buildPatchedSpecs([{ module: "test/vectors/trail", find, replace: "" }]);
		assert.throws(patch("no such text"), / 0 times/);
		assert.throws(patch("export const"), / [2-9] times/);
	});

	it("changes source text", async () => {
		const find = "export const VERSION_HASHES";
		const replace = `export const main = () => "patched";\n${find}`;
		const patched = buildPatchedSpecs([{ module: "test/vectors/trail", find, replace }]);
		assert.equal(await runEntry(patched, "test/vectors/trail"), "patched");
	});
});
