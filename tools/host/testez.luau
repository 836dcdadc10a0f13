-- Runs TestEZ. It reports each spec as it goes, so that a run that hangs can be named.
local host = ...
local output = host.import("output")

--- Removes the specs that the filter leaves out, and counts the rest. A block that failed to load always stays.
local function keepMatching(node, filter)
	local count, kept = 0, {}
	for _, child in node.children do
		if child.modifier == "Focus" then
			output.send("error", `"{child:getFullName()}" is focused, which skips every other spec. Use a filter.`)
		end
		local isHook = child.type ~= "It" and child.type ~= "Describe"
		local matches = child.type == "It" and string.find(string.lower(child:getFullName()), filter, 1, true)
		local found = if matches or child.loadError then 1 else keepMatching(child, filter)
		if isHook or found > 0 then
			table.insert(kept, child)
		end
		count += found
	end
	node.children = kept
	return count
end

local function reportAsItGoes(TestSession, afterEach)
	local push, pop = TestSession.pushNode, TestSession.popNode
	local function announce(session)
		local names = {}
		for index, node in session.nodeStack do
			names[index] = node.planNode.phrase
		end
		output.send("spec", table.concat(names, " ", math.min(2, #names)))
	end

	function TestSession:pushNode(planNode)
		push(self, planNode)
		announce(self)
	end

	function TestSession:popNode()
		local node = self.nodeStack[#self.nodeStack]
		afterEach()
		for _, problem in node.errors do
			announce(self)
			output.send("error", problem)
		end
		if node.planNode.type == "It" and node.status ~= "Failure" then
			output.send(if node.status == "Success" then "passed" else "skipped")
		end
		pop(self)
	end
end

--- Runs those of `specs` that match the filter, which is in lower case. Their names start below `root`.
return function(TestEZ, root, specs, filter, afterEach)
	local modules = {}
	for _, spec in specs do
		TestEZ.TestBootstrap:getModulesImpl(root, modules, spec)
	end
	local plan = TestEZ.TestPlanner.createPlan(modules)
	local count = keepMatching(plan, filter)
	reportAsItGoes(TestEZ.TestSession, afterEach)
	TestEZ.TestRunner.runPlan(plan)
	return count
end
