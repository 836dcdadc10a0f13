import * as Services from "@rbxts/services";
import { checkClause, CONTRACT } from "../simulator/contract";
import { assertSame } from "../simulator/support";
import { IS_LIVE, SCRATCH_STORE, withScratch } from "./place";

export = () => {
	if (!IS_LIVE) return;

	for (const clause of CONTRACT) {
		it(clause[0], () => checkClause(clause, Services.DataStoreService, SCRATCH_STORE, task.wait));
	}

	it("gives key info as an Instance", () =>
		withScratch((scratch) => {
			assertSame(typeOf(scratch.store.UpdateAsync(scratch.key(), () => $tuple(1))[1]), "Instance");
		}));
};
