import { isProblem } from "../../src/engine/problem";
import { seal, VIEWER } from "../../src/profiles/data/reseal";
import { MAX_PROFILE_BYTES } from "../../src/shared/profileFormat";
import { assertSame, times } from "../support/harness";

export = () => {
	describe("data that is only viewed", () => {
		it("is a frozen copy all the way down, also where one table stands twice", () => {
			const shared = { text: "x".rep(5000), tags: ["a"] };
			const data = { first: shared, second: shared };
			const viewed = seal(data, VIEWER) as typeof data;
			assertSame(viewed, data);
			const tables = [viewed, viewed.first, viewed.second.tags, data, shared];
			assertSame(
				tables.map((part) => table.isfrozen(part)),
				[true, true, true, false, false],
			);
		});

		it("is refused exactly when a load would refuse it", () => {
			const halves = times(1000, () => 0.5);
			const cases: [data: object, isRefused: boolean][] = [
				[{ coins: 0 / 0 }, true],
				[{ text: '"'.rep(MAX_PROFILE_BYTES / 2) }, true],
				[{ text: "x".rep(MAX_PROFILE_BYTES - 5000), halves }, false],
				[{ text: "x".rep(MAX_PROFILE_BYTES - 3000), halves }, true],
			];
			for (const [data, isRefused] of cases) {
				assertSame([isProblem(seal(data, VIEWER)), isProblem(seal(data, "holder"))], [isRefused, isRefused]);
			}
		});
	});
};
