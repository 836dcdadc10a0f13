-- The program that runs a game's tests: each `.test` module on a new server, then all the TestEZ specs on another.
local host = ...
local output = host.import("output")

--- How long a thread that a test left behind has to fail.
local SECONDS_TO_SETTLE = 60

local function show(line)
	output.send("print", line)
end

--- Runs `work` in a new world, with a fresh copy of the game whose scripts have not been started.
local function onNewServer(simulator, work)
	local world = simulator.createWorld({ rethrowErrors = false })
	local server = world:addServer()
	local realm = host.import("serverRealm")(host.job.game, server, show, show, { world = world, failureRate = 0 })
	local function reportErrors()
		output.threadErrors(world.errors)
	end
	local succeeded, problem = pcall(server.run, server, function()
		local passed, trace = xpcall(work, output.traceback, realm, reportErrors)
		if not passed then
			output.send("error", trace)
		end
	end)
	if not succeeded then
		output.send("error", (string.gsub(problem, "^The function given to run", "The test")))
	end
	world:advance(SECONDS_TO_SETTLE)
	reportErrors()
end

local function holdsFunctions(value)
	for _, item in if type(value) == "table" then value else { value } do
		if type(item) == "function" then
			return true
		end
	end
	return false
end

return function(rootRealm, args)
	local simulator = rootRealm.import("src/simulator")
	local filter, count = string.lower(args.filter), 0
	for _, test in args.tests do
		if string.find(string.lower(test.file), filter, 1, true) then
			count += 1
			output.send("spec", test.file)
			onNewServer(simulator, function(realm)
				if holdsFunctions(realm.run(realm.find(test.path))) then
					error("It returns functions, which nothing would call. A TestEZ module's name ends in .spec.", 0)
				end
			end)
			output.send("passed")
		end
	end
	if #args.specs > 0 then
		output.send("spec", "loading the specs")
		-- Until they have loaded, any of them may match.
		count += 1
		onNewServer(simulator, function(realm, reportErrors)
			local specs = {}
			for index, spec in args.specs do
				specs[index] = realm.find(spec)
			end
			local TestEZ = realm.require(realm.find(args.testez))
			count += host.import("testez")(TestEZ, realm.game, specs, filter, reportErrors) - 1
		end)
	end
	if count == 0 then
		error(`No test's name contains "{args.filter}".`, 0)
	end
end
