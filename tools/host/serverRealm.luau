-- A copy of a place on one of the simulator's servers, which supplies its services, threads and clocks.
local host = ...
local signals = host.import("signals")

local players = host.import("rootRealm").import("src/simulator/services/players")
host.import("instances").extend(players.SimulatedPlayer, function(player)
	return player.roster.realm
end)

--- `fleet` is for `teleportService.luau`. A server without one has no `TeleportService`.
return function(tree, server, print, warn, fleet)
	local platform, settings = server.platform, server.experience.settings
	local eventsPassOwner = settings.ownerPassesThrough == "both" or settings.ownerPassesThrough == "event"
	local started = platform.clock()
	local realm = host.import("realm")(tree, {
		task = server.task,
		clock = platform.clock,
		uptime = function()
			return platform.clock() - started
		end,
		unixTime = platform.unixTime,
		seed = platform.random() * 2 ^ 32,
		isStudio = platform.isStudio,
		role = platform.role,
		newSignal = function(isBindable)
			local threads = if isBindable and not eventsPassOwner then signals.ownerless(server.task) else server.threads
			return signals.new(threads, settings.deferredSignals)
		end,
		addScript = function(work)
			return server:addScript(work)
		end,
		asModule = function(load)
			return server:asModule(load)
		end,
		print = print,
		warn = warn,
		game = {
			JobId = server.jobId,
			PlaceId = 1,
			GameId = 1,
			BindToClose = function(_, callback)
				platform.bindToClose(callback)
			end,
		},
		createServices = function(own)
			server.Players.realm = own
			return {
				DataStoreService = server.DataStoreService,
				MarketplaceService = server.MarketplaceService,
				MessagingService = server.MessagingService,
				Players = server.Players,
				TeleportService = fleet and host.import("teleportService")(own, server, fleet),
				TestService = {},
			}
		end,
	})
	realm.globals._G.SimulatedServer = server
	return realm
end
