-- Where specs and entry modules run. `os.clock` is real here, for benchmarks; every other clock is virtual.
local host = ...
local output = host.import("output")
local scheduler = host.import("scheduler")
local signals = host.import("signals")

local START = os.time({ year = 2026, month = 1, day = 1, hour = 0 })

local function show(line)
	output.send("print", line)
end

local realm = host.import("realm")(host.job.tree, {
	task = scheduler.task,
	clock = os.clock,
	uptime = scheduler.now,
	unixTime = function()
		return START + scheduler.now()
	end,
	seed = 1,
	isStudio = false,
	role = "server",
	newSignal = function()
		return signals.new(signals.ownerless(scheduler.task), false)
	end,
	addScript = function()
		error("A Script runs only on a simulated server.", 0)
	end,
	asModule = function(load)
		return load()
	end,
	print = show,
	warn = show,
	game = { JobId = "", PlaceId = 0, GameId = 0 },
	createServices = function()
		return { TestService = {} }
	end,
})

local LOADED = {}

--- What `test/support/peers.ts` calls. Each server keeps its own copy of the place.
function realm.globals._G.SafeDataStoreImport(server, path)
	server[LOADED] = server[LOADED] or host.import("serverRealm")(host.job.tree, server, show, server.platform.warn)
	local serverRealm = server[LOADED]
	-- A roblox-ts package has to be loaded by the runtime, which hands itself over through `_G`.
	local runtime = serverRealm.find("ReplicatedStorage/include/RuntimeLib")
	return serverRealm.require(runtime).import(runtime, serverRealm.find(path))
end

return realm
