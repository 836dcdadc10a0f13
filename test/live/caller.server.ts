// No script runs in ReplicatedStorage, so this one starts only as the copy that `inDoomedScript` makes.
import { runPending } from "./doomedScript";

runPending();
