import { MAX_VALUE_BYTES } from "../../src/shared/limits";
import { connect, createWorld } from "../../src/testing";
import { walk } from "../../src/validation/walk";
import { valueOf } from "../../test/support/harness";
import { loadPeer } from "../../test/support/peers";
import type { ChangeTimes } from "../figures";
import { bestOf, timing } from "./sampling";
import { makeSaveOf, Save } from "./save";

interface Input {
	readonly bytes: number;
	/** Whether the field is an inventory item's, or at the top of the data. */
	readonly isNested: boolean;
}

function addCoin(data: Save): Save {
	const changed = table.clone(data);
	changed.coins += 1;
	return changed;
}

function addXp(data: Save, index: number): Save {
	const inventory = table.clone(data.inventory);
	inventory[index] = table.clone(inventory[index]);
	inventory[index].xp += 1;
	return { ...data, inventory };
}

function measure({ bytes, isNested }: Input): ChangeTimes {
	const save = makeSaveOf(bytes);
	const index = save.inventory.size().idiv(2);
	const change = (data: Save) => (isNested ? addXp(data, index) : addCoin(data));
	const server = createWorld().addServer({ players: 1 });
	const profile = server.run(() =>
		valueOf(
			connect(server)
				.getProfiles("Safe", { template: () => save })
				.load(1),
		),
	);
	const { Data: mutable } = server.run(() =>
		loadPeer(server, "profile-store").New("Peer", save).StartSessionAsync("1"),
	)!;
	const lapis = (freezeData: boolean) => {
		const open = () => {
			const options = { defaultData: makeSaveOf(bytes), freezeData };
			return loadPeer(server, "lapis").createCollection(`Lapis-${freezeData}`, options).load("1").expect();
		};
		const document = server.run(open);
		return timing(() => document.write(change(document.read())));
	};
	const [whole, frozenLapis] = bestOf(20, [timing(() => walk(save, MAX_VALUE_BYTES)), lapis(true)]);
	const [safe, profileStore, unfrozenLapis] = bestOf(200, [
		timing(() => assert(profile.update(change as never).ok)),
		timing(() => (isNested ? (mutable.inventory[index].xp += 1) : (mutable.coins += 1))),
		lapis(false),
	]);
	return { whole, safe, profileStore, frozenLapis, unfrozenLapis };
}

export function main(inputs: readonly Input[]): ChangeTimes[] {
	return inputs.map(measure);
}
