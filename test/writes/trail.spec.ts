import { extendTrail, hashVersion, readTrail, splitTrail } from "../../src/writes/trail";
import { judgeAttempt } from "../../src/shared/trailRules";
import { assertSame } from "../support/harness";
import { TRAIL_APPENDS, TRAIL_TEXTS, VERSION_HASHES } from "../vectors/trail";

export = () => {
	it("hashes, reads and extends as the shared vectors say", () => {
		for (const { version, token } of VERSION_HASHES) expect(hashVersion(version)).to.equal(token);
		for (const { stored, tokens } of TRAIL_TEXTS) assertSame(splitTrail(readTrail(stored)), tokens);
		for (const { stored, version, token, metadataBytes, anchor, written } of TRAIL_APPENDS) {
			const { mark, trail } = extendTrail(readTrail(stored), version, token, metadataBytes);
			assertSame([mark.anchor, trail], [anchor, written]);
		}
	});

	it("judges an attempt only by what the trail proves", () => {
		const mark = { token: "ours", baseVersion: "v1", anchor: "seen" };
		expect(judgeAttempt(mark, "v3", ["ours", "later"])).to.equal("applied");
		expect(judgeAttempt(mark, "v1", ["seen"])).to.equal("pending");
		expect(judgeAttempt(mark, "v2", ["seen", "theirs"])).to.equal("dead");
		expect(judgeAttempt(mark, "v2", ["seen"])).to.equal("unknown");
		expect(judgeAttempt(mark, "v9", ["theirs"])).to.equal("unknown");
	});
};
