export interface PlaceIds {
	readonly universe: number;
	readonly place: number;
}

export interface ScriptRun {
	/** What the script printed. A message may have several lines. */
	readonly output: readonly string[];
	/** Why the engine itself says that the run went wrong. */
	readonly problem?: string;
}

/** A way to run a script in the test place, on Roblox. */
export interface Engine {
	/** Whether the place belongs to an experience, whose data stores the live specs and probes may then use. */
	readonly isLive: boolean;
	/** Set where a script's time is limited: the seconds after which it should begin no further spec. */
	readonly secondsPerPart?: number;
	/** What to do if data stores cannot be reached. */
	readonly accessAdvice: string;
	readonly run: (script: string) => Promise<ScriptRun>;
}
