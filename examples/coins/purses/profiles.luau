local SafeDataStore = require(game:GetService("ServerScriptService").SafeDataStore)

local players = SafeDataStore.getProfiles("Coins", { template = { coins = {} } }):trackPlayers()

local Purse = {}

function Purse.isReady(player)
	return players:get(player) ~= nil
end

function Purse.add(player, coin)
	players:get(player):edit(function(data)
		table.insert(data.coins, coin)
	end)
end

return Purse
