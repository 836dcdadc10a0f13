-- Runs the probes and the specs inside Roblox, for `npm run test:roblox`. `tools/roblox/report.ts` reads its output.
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local ACCESS_TRIES = 3

local function say(kind, text)
	local line = `SafeDataStore {kind}: {text}`
	print(line)
	return line
end

--- What a read throws, if it does so every time.
local function accessProblem()
	local succeeded, problem
	for _ = 1, ACCESS_TRIES do
		succeeded, problem = pcall(function()
			game:GetService("DataStoreService"):GetDataStore("SafeDataStoreScratch"):GetAsync("access")
		end)
		if succeeded then
			return nil
		end
		task.wait(1)
	end
	return tostring(problem)
end

--- Counts the probes and specs that match the filter, and picks those that belong to this part of the run.
local function newPart(options)
	local part, position, began = {}, 0, os.clock()
	function part.includes(name)
		if not string.find(string.lower(name), string.lower(options.filter), 1, true) then
			return false
		end
		position += 1
		if position < options.first or part.next then
			return false
		elseif position > options.first and os.clock() - began > (options.seconds or math.huge) then
			part.next = position
			return false
		end
		say("running", name)
		-- Specs in virtual time never yield, and Roblox stops a script that runs for too long without.
		task.wait()
		return true
	end
	return part
end

local function runProbes(part)
	local probes = require(script.Parent.probes)
	for _, probe in probes.PROBES do
		if part.includes(`live probes {probe.question}`) then
			say("probe", `{probe.question} | {(string.gsub(probes.answer(probe), "%s+", " "))}`)
		end
	end
end

local function runSpecs(part)
	local TestEZ = require(ReplicatedStorage.node_modules["@rbxts"].testez.src)
	local Session, leftOut = TestEZ.TestSession, 0
	local shouldSkip, popNode = Session.shouldSkip, Session.popNode
	local function currentName(session)
		local names = {}
		for index, node in session.nodeStack do
			names[index] = node.planNode.phrase
		end
		return table.concat(names, " ", math.min(2, #names))
	end

	function Session:shouldSkip()
		if not part.includes(currentName(self)) then
			leftOut += 1
			return true
		end
		local isSkipped = shouldSkip(self)
		if isSkipped and string.find(currentName(self), "^live ") then
			say("skipped", currentName(self))
		end
		return isSkipped
	end

	-- Each failure is told at once, so that it is not lost if the run is cut short.
	function Session:popNode()
		for _, problem in self.nodeStack[#self.nodeStack].errors do
			say("failed", `{currentName(self)}\n{problem}`)
		end
		popNode(self)
	end

	local plan = TestEZ.TestPlanner.createPlan(TestEZ.TestBootstrap:getModules(script.Parent.Parent))
	local results = TestEZ.TestRunner.runPlan(plan)
	return `{results.successCount} passed, {#results.errors} failed, {results.skippedCount - leftOut} skipped`
end

--- With `seconds`, nothing is begun after that long, and the summary says what `first` should be in the next part.
return function(options: { live: boolean, filter: string, first: number, seconds: number? })
	local part = newPart(options)
	_G.SafeDataStoreLive = options.live
	if options.live then
		local problem = accessProblem()
		if problem then
			return say("no access", problem)
		end
		runProbes(part)
	end
	local totals = runSpecs(part)
	return say("summary", if part.next then `{totals}, next {part.next}` else totals)
end
