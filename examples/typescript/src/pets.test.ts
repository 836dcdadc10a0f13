// Tests modules that open their profiles when they are imported, on the server that the runner gives each test file.
import type { Server } from "@rbxts/safe-datastore/out/testing";
import { sellPet } from "./pets";
import { players, profiles } from "./playerData";

const server = (_G as { SimulatedServer: Server }).SimulatedServer;
const [seller, buyer] = [server.join(1), server.join(2)];
assert(players.waitFor(seller).ok && players.waitFor(buyer).ok);

assert(sellPet(seller, buyer, "starter-1", 101) === "refused", "the buyer has only 100 coins");

server.failNext({ method: "UpdateAsync", fault: "lostReply" });
assert(sellPet(seller, buyer, "starter-1", 30) === "sold");
assert(sellPet(seller, buyer, "starter-1", 30) === "refused", "the pet has been sold");

const stored = profiles.view(buyer.UserId);
assert(stored.ok && stored.value?.coins === 70 && stored.value.pets["starter-1"] !== undefined);

task.wait();
const shown = seller.WaitForChild("leaderstats").WaitForChild("Coins") as IntValue;
assert(shown.Value === 130, `the player list shows ${shown.Value} coins`);
