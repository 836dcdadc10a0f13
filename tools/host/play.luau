-- The program behind `tools/play/play.ts`: it runs a game on simulated servers, from start to shutdown.
local host = ...
local output = host.import("output")

local SECONDS_BETWEEN_JOINS = 0.1
--- Long enough for the shutdown, and for the writes that land after it.
local SECONDS_TO_SETTLE = 60

local function startServer(fleet, session, log)
	local world = fleet.world
	local server = world:addServer({ studio = session.studio, players = session.playersAtStart })
	local function logger(level)
		return function(text)
			table.insert(log, { time = world:now(), server = server.id, level = level, text = text })
		end
	end
	local realm = host.import("serverRealm")(host.job.game, server, logger("print"), logger("warn"), fleet)
	for _, script in realm.game:GetDescendants() do
		if session.only == nil or table.find(session.only, script.Name) then
			realm.refreshScript(script)
		end
	end
	for index = 1, session.players do
		server.task.delay(index * SECONDS_BETWEEN_JOINS, function()
			local player = server:join((server.id - 1) * session.players + index)
			if session.buy then
				server:buy(player.UserId, session.buy)
			end
		end)
	end
end

--- Each key's last commit, in the order in which the keys were first written.
local function storedKeys(commits)
	local keys, positions = {}, {}
	for _, commit in commits do
		local name = table.concat({ tostring(commit.ordered), commit.store, commit.scope, commit.key }, "\0")
		positions[name] = positions[name] or #keys + 1
		keys[positions[name]] = {
			store = commit.store,
			scope = commit.scope,
			key = commit.key,
			ordered = commit.ordered,
			json = commit.json,
		}
	end
	return keys
end

local function play(simulator, session)
	local world = simulator.createWorld({ seed = session.seed, faults = session.faults, rethrowErrors = false })
	local log, counters = {}, {}
	local fleet = { world = world, failureRate = session.faultRate, isClosing = false, moves = 0 }
	for _ = 1, session.servers do
		startServer(fleet, session, log)
	end
	world:advance(session.seconds)
	fleet.isClosing = true
	for index, server in world.servers do
		server:beginShutdown()
		counters[index] = server.counters
	end
	world:advance(SECONDS_TO_SETTLE)
	output.send("progress")
	local keys = storedKeys(world.backend.commits)
	return { log = log, errors = world.errors, counters = counters, keys = keys, moves = fleet.moves }
end

return function(realm, sessions)
	local outcomes = {}
	for index, session in sessions do
		outcomes[index] = play(realm.import("src/simulator"), session)
	end
	return outcomes
end
