-- Moves players to the next running server of a world, whatever the place.
local host = ...
local datatypes = host.import("datatypes")

local SECONDS_TO_LEAVE = 1
local SECONDS_ON_THE_WAY = 1

--- `fleet` has the `world`, the `failureRate`, whether it `isClosing`, and a count of `moves`.
return function(realm, server, fleet)
	local world, service = fleet.world, nil

	local function teleport(player, placeId, options)
		local target = world.servers[server.id % #world.servers + 1]
		if player.Parent == nil or fleet.isClosing then
			return
		elseif target == server or world.random() < fleet.failureRate then
			local result = datatypes.Enum.TeleportResult.Failure
			service.TeleportInitFailed:fire(player, result, "The teleport failed.", placeId, options)
			return
		end
		server:leave(player.UserId)
		world.task.wait(SECONDS_ON_THE_WAY)
		if not fleet.isClosing then
			fleet.moves += 1
			target:join(player.UserId)
		end
	end

	service = host.import("instances").create(realm, "TeleportService", {
		TeleportAsync = function(_, placeId, players, options)
			for _, player in players do
				world.task.delay(SECONDS_TO_LEAVE, teleport, player, placeId, options)
			end
		end,
	})
	return service
end
