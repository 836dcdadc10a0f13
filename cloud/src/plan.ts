import { z } from "zod";
import { computePlan, type Fleet, type LimitPlan } from "../../src/shared/planLimits";
import { checkShape } from "./validation/shape";

const fleetShape = z.strictObject({
	servers: z.int().min(1),
	players: z.int().min(0),
	openCloudShare: z.number().min(0).lt(1).optional(),
	lifetimeUsers: z.int().min(0).optional(),
});

/** Limits that keep a fleet and its Open Cloud tools inside the experience's budgets. Pass `openCloud` as `rates`. */
export function planLimits(fleet: Fleet): LimitPlan {
	return computePlan(checkShape(fleetShape, fleet));
}
