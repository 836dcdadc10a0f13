import { Address } from "../engine/address";
import { RawEntry, RawStore } from "../engine/engine";
import { METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { Context, KeyCall } from "./keyCall";
import { Step, toResult } from "./step";

/** A read of one of the key's earlier versions. */
export class VersionCall extends KeyCall {
	public constructor(
		context: Context,
		address: Address,
		private readonly step: Step,
		private readonly ask: (store: RawStore, key: string) => RawEntry,
	) {
		super(context, address, METHODS.inspect);
	}

	public serve(lane: Lane): void {
		if (!this.readyToRead(lane)) return;
		this.read(
			lane,
			(reply) => {
				if (reply.ok) lane.answer(this, toResult(this.address, this.step(reply.value), reply.value.info));
				else lane.refuseIfFinal(this, reply.error);
			},
			this.ask,
		);
	}
}
