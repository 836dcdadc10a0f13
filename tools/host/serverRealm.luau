-- A copy of a place on one of the simulator's servers, which supplies its services, threads and clocks.
local host = ...

return function(tree, server, print, warn)
	local platform = server.platform
	local started = platform.clock()
	return host.import("realm")(tree, {
		task = server.task,
		clock = platform.clock,
		uptime = function()
			return platform.clock() - started
		end,
		unixTime = platform.unixTime,
		seed = platform.random() * 2 ^ 32,
		isStudio = platform.isStudio,
		role = platform.role,
		createEvent = platform.createEvent,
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
		services = {
			DataStoreService = server.DataStoreService,
			MarketplaceService = server.MarketplaceService,
			MessagingService = server.MessagingService,
			Players = server.Players,
		},
	})
end
