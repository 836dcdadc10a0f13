import { Platform } from "../engine/platform";

const FIRST_SECONDS = 0.25;
const MAX_SECONDS = 5;

/** The pause before a key's next request. It doubles with each setback, and is jittered so that servers spread out. */
export class Backoff {
	private setbacks = 0;
	private since = -math.huge;
	private seconds = 0;

	public constructor(private readonly platform: Platform) {}

	public grow(factor: number, since: number, ceiling = MAX_SECONDS): void {
		const longest = math.min(ceiling, factor * FIRST_SECONDS * 2 ** this.setbacks);
		this.setbacks += 1;
		this.since = since;
		this.seconds = longest * (0.5 + this.platform.random() / 2);
	}

	public reset(): void {
		this.setbacks = 0;
		this.seconds = 0;
	}

	/** A closing server has no time for a long pause. */
	public endsAt(isClosing: boolean): number {
		return this.since + (isClosing ? math.min(this.seconds, FIRST_SECONDS) : this.seconds);
	}
}
