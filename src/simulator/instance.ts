/**
 * What the simulator's stand-ins for Instances share. Only the engine can make the real thing, so these are tables,
 * and the test host's `typeof` answers with their `__robloxType`.
 */
export class SimulatedInstance {
	readonly __robloxType = "Instance";

	constructor(
		readonly ClassName: string,
		private readonly baseClass?: string,
	) {}

	IsA(className: string): boolean {
		return className === this.ClassName || className === this.baseClass || className === "Instance";
	}
}

/** An Instance that is nothing but its properties. */
export function instanceWith(className: string, properties: object): object {
	const instance = new SimulatedInstance(className);
	for (const [name, value] of pairs(properties)) rawset(instance, name, value);
	return instance;
}
