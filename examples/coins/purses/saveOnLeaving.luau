-- Loads on joining and saves on leaving, with no session lock: the next server can load before the save has landed.
local Players = game:GetService("Players")
local retry = require(game:GetService("ServerStorage").Retry)

local store = game:GetService("DataStoreService"):GetDataStore("Coins")
local loaded = {}

Players.PlayerAdded:Connect(function(player)
	local succeeded, data = retry(store.GetAsync, store, tostring(player.UserId))
	if not succeeded then
		player:Kick("Your data could not be loaded.")
	elseif player.Parent then
		loaded[player] = data or { coins = {} }
	end
end)

Players.PlayerRemoving:Connect(function(player)
	local data = loaded[player]
	loaded[player] = nil
	if data then
		retry(store.SetAsync, store, tostring(player.UserId), data)
	end
end)

local Purse = {}

function Purse.isReady(player)
	return loaded[player] ~= nil
end

function Purse.add(player, coin)
	table.insert(loaded[player].coins, coin)
end

return Purse
