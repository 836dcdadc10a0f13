// Lune has its own Vector3, CFrame and Color3, written by others, so the host's are held to those.
// Its `lookAt` does not face the target, so `test/host/datatypes.spec.ts` covers that one.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { runProgram } from "../programs";
import { scratchDirectory, writeFiles } from "../scratch";
import { VMS } from "../vm/run";
import { runEntry } from "../vm/runEntry";
import { placeWith } from "./fixtures";

const VALUES = `local u, v = Vector3.new(1.5, -2, 3.1), Vector3.new(-4, 0.25, 6)
	local a, b = CFrame.new(u) * CFrame.Angles(0.3, -1.1, 2.5), CFrame.new(v) * CFrame.fromOrientation(-0.7, 3, 0.2)
	local c = Color3.fromRGB(200, 40, 90)`;
const EXPRESSIONS = `u + v; u - v; u * v; u * 2; 2 * u; u / v; u // 2; -u; u.Unit; u.Magnitude; u:Dot(v); u:Cross(v)
	u:Lerp(v, 0.3); u:Min(v); u:Max(v); u:Abs(); u:Floor(); u:Ceil(); u:Sign(); u:Angle(v); Vector3.one; Vector3.yAxis
	a; b; a * b; a * v; a + v; a - v; a:Inverse(); a.Position; a.Rotation; a.LookVector; a.RightVector; a.UpVector; a.Y
	a:ToObjectSpace(b); a:ToWorldSpace(b); a:PointToObjectSpace(v); a:PointToWorldSpace(v); a:VectorToWorldSpace(v)
	a:VectorToObjectSpace(v); a:ToEulerAnglesXYZ(); b:ToOrientation(); a:Lerp(b, 0.3); CFrame.identity
	CFrame.fromAxisAngle(u.Unit, 2); CFrame.fromAxisAngle(u.Unit, 2):ToAxisAngle(); CFrame.new(1, 2, 3)
	CFrame.new(1, 2, 3, 0.5, -0.5, 0.5, 0.5); CFrame.fromMatrix(u, a.RightVector, a.UpVector)
	c; c:ToHSV(); c:Lerp(Color3.new(0, 1, 0.5), 0.3); Color3.fromHSV(0.6, 0.5, 0.9); Color3.fromHex("#1A2b3c")
	tonumber(c:ToHex(), 16); Color3.new(0.1, 0.9, 0.3):ToHSV(); Color3.new(0.1, 0.2, 0.7):ToHSV()`
	.split(/[;\n]/)
	.map((expression) => expression.trim());

/** Luau that leaves the numbers in each expression in `rows`. */
const SCRIPT = `${VALUES}
	local function numbers(...)
		local all = {}
		for _, x in { ... } do
			local kind = typeof(x)
			local parts = if kind == "CFrame" then numbers(x.Position, x.XVector, x.YVector, x.ZVector)
				elseif kind == "Vector3" then { x.X, x.Y, x.Z } elseif kind == "Color3" then { x.R, x.G, x.B } else { x }
			table.move(parts, 1, #parts, #all + 1, all)
		end
		return all
	end
	local rows = { ${EXPRESSIONS.map((expression) => `numbers(${expression})`).join(", ")} }`;

function onLune(): number[][] {
	const directory = writeFiles(scratchDirectory(), {
		"main.luau": `local roblox = require("@lune/roblox")
			local Vector3, CFrame, Color3 = roblox.Vector3, roblox.CFrame, roblox.Color3
			${SCRIPT} print(require("@lune/serde").encode("json", rows))`,
	});
	return JSON.parse(runProgram("lune", ["run", "main.luau"], directory)) as number[][];
}

describe("the host's Vector3, CFrame and Color3", () => {
	const place = placeWith("bench/types", `return { main = function() ${SCRIPT} return rows end }`);

	for (const vm of VMS) {
		it(`compute what Lune's do, on the ${vm} VM`, async () => {
			const [ours, theirs] = [await runEntry<number[][]>(place, "bench/types", undefined, { vm }), onLune()];
			const isClose = (row: number[], other: number[]) =>
				row.length === other.length && row.every((value, index) => Math.abs(value - other[index]!) < 1e-4);
			const differences = EXPRESSIONS.flatMap((expression, index) =>
				isClose(ours[index]!, theirs[index]!) ? [] : `${expression}: ${ours[index]} is not ${theirs[index]}`,
			);
			assert.deepEqual(differences, []);
		});
	}
});
