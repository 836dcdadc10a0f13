-- Writes each coin at once, and waits for that. A write whose reply was lost is made again.
local retry = require(game:GetService("ServerStorage").Retry)

local store = game:GetService("DataStoreService"):GetDataStore("Coins")

local Purse = {}

function Purse.isReady()
	return true
end

function Purse.add(player, coin)
	retry(store.UpdateAsync, store, tostring(player.UserId), function(data)
		data = data or { coins = {} }
		table.insert(data.coins, coin)
		return data
	end)
end

return Purse
