import { ProfileRecord } from "../../shared/profileFormat";

/** For a profile that is played on without its old key. From then on, the old key can never replace it. */
export function outOfStep(record: ProfileRecord): ProfileRecord {
	const { origin } = record;
	return origin?.inStep ? { ...record, origin: { ...origin, inStep: undefined }, uncopied: undefined } : record;
}
