import { once } from "node:events";
import { StandIn } from "../src/standIn/server";
import { inFolder, runCommand, UNLIMITED } from "./command";
import { type Workload, WORKLOADS } from "./workloads";

async function measure({ name, budget, entriesPerRequest, args, prepare, verify }: Workload, entries: number) {
	const standIn = await StandIn.start();
	let memory = { peakBytes: 0, heapBytes: 0 };
	let requests = 0;
	await inFolder(async (folder) => {
		await prepare(standIn, folder, entries);
		await runCommand(standIn, folder, [...args, ...UNLIMITED], (child) => {
			// The request for the last entries waits for the reading, so the job is alive, with all that it has gathered.
			standIn.intercept = async (call) => {
				if (call.budget !== budget || ++requests !== Math.ceil(entries / entriesPerRequest)) return undefined;
				child.send("measure");
				[memory] = (await once(child, "message")) as [typeof memory];
				return undefined;
			};
		});
		await verify(standIn.universe, folder, entries);
	});
	await standIn.close();
	const megabytes = (bytes: number): number => Number((bytes / 1e6).toFixed(1));
	return {
		name,
		entries,
		"live heap, MB": megabytes(memory.heapBytes),
		"peak resident, MB": megabytes(memory.peakBytes),
	};
}

export async function benchMemory(): Promise<void> {
	for (const workload of WORKLOADS)
		console.table([await measure(workload, 10_000), await measure(workload, 100_000)]);
}
