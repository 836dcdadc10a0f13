import { Address } from "../../engine/address";
import { Lock } from "../../shared/profileFormat";
import { Runtime } from "../../stores/runtime";
import { Journal } from "../journal/journal";
import { Signals } from "./signals";
import { Watch } from "./watch";

/** What a session needs of the server that it is on. */
export interface Host {
	readonly runtime: Runtime;
	/** Names this server in locks and signals. */
	readonly id: string;
	readonly signals: Signals;
	/** The journal that new locks name. */
	journal(): Journal;
	watch(lock: Lock): Watch;
	/** Whether the session is this server's, and if so, whether it is in play. */
	stateOf(session: string): "inPlay" | "passing" | undefined;
	isReleasing(address: Address): boolean;
	handOver(session: string): void;
	/** Whether so many sessions are releasing, or time is so short, that the journal should go before their own writes. */
	isCrowded(): boolean;
	forget(session: string): void;
}
