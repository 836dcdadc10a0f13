export = () => {
	it("tells each from a table, and from the others", () => {
		expect(typeOf(new CFrame())).to.equal("CFrame");
		expect(typeOf(new Color3())).to.equal("Color3");
		expect(typeOf(new CFrame().Position)).to.equal("Vector3");
		expect((new Color3() as unknown) === new Vector3()).to.equal(false);
	});

	it("compares by value, and takes equal vectors for one key", () => {
		expect(new CFrame(1, 2, 3) === new CFrame(new Vector3(1, 2, 3))).to.equal(true);
		expect(Color3.fromHex("f00") === new Color3(1, 0, 0)).to.equal(true);
		expect(new CFrame(1, 2, 3) === new CFrame(1, 2, 4)).to.equal(false);
		expect(new Set([new Vector3(1, 2, 3)]).has(new Vector3(1, 2, 3))).to.equal(true);
	});

	it("keeps 32 bits of each number", () => {
		for (const kept of [new Vector3(0.1, 0, 0).X, new CFrame(0.1, 0, 0).X, new Color3(0.1, 0, 0).R]) {
			expect(kept).to.equal(0.10000000149011612);
		}
	});

	it("gives a frame's components row by row", () => {
		const turned = CFrame.fromMatrix(new Vector3(4, 5, 6), Vector3.yAxis, Vector3.zAxis, Vector3.xAxis);
		expect([...turned.GetComponents()].join(" ")).to.equal("4 5 6 0 0 1 1 0 0 0 1 0");
		expect(new CFrame(4, 5, 6, 0, 0, 1, 1, 0, 0, 0, 1, 0)).to.equal(turned);
	});

	it("faces what it looks at, upright", () => {
		const frame = CFrame.lookAt(new Vector3(1, 1, 1), new Vector3(4, 1, 5));
		expect(frame.LookVector.FuzzyEq(new Vector3(0.6, 0, 0.8))).to.equal(true);
		expect(frame.RightVector.FuzzyEq(new Vector3(-0.8, 0, 0.6))).to.equal(true);
		expect(frame.UpVector.FuzzyEq(Vector3.yAxis)).to.equal(true);
	});

	it("gets a rotation back from its angles where two axes line up", () => {
		for (const quarter of [math.pi / 2, -math.pi / 2]) {
			const [xyz, yxz] = [CFrame.Angles(0.4, quarter, 0.3), CFrame.fromOrientation(quarter, 0.4, 0.3)];
			const [x, y, z] = xyz.ToEulerAnglesXYZ();
			const [pitch, yaw, roll] = yxz.ToOrientation();
			expect(CFrame.Angles(x, y, z).FuzzyEq(xyz, 0.01)).to.equal(true);
			expect(CFrame.fromOrientation(pitch, yaw, roll).FuzzyEq(yxz, 0.01)).to.equal(true);
			expect(xyz.FuzzyEq(yxz, 0.01)).to.equal(false);
		}
	});

	it("refuses a change, and an argument of the wrong type", () => {
		expect(() => ((new Vector3() as { X: number }).X = 1)).to.throw("X cannot be assigned to");
		expect(() => new Vector3().add(new Color3() as unknown as Vector3)).to.throw("Vector3 expected, got Color3");
		expect(() => Color3.fromHex("red")).to.throw("Unable to convert");
	});
};
