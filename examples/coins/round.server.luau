-- Drops a coin for each player every two seconds, and now and then sends them to another server.
local Players = game:GetService("Players")
local ServerStorage = game:GetService("ServerStorage")
local TeleportService = game:GetService("TeleportService")

-- It has to be listening before the first player joins.
require(script.Parent.Purse)

local dropped = 0

Players.PlayerAdded:Connect(function(player)
	while task.wait(2) and player.Parent do
		dropped += 1
		local coin = ServerStorage.Coin:Clone()
		-- Each coin has a name of its own, so that a doubled one cannot hide a lost one.
		coin.Name = `{game.JobId}#{dropped}`
		coin:SetAttribute("UserId", player.UserId)
		coin.Parent = workspace
	end
end)

Players.PlayerAdded:Connect(function(player)
	while task.wait(math.random(15, 40)) and player.Parent do
		TeleportService:TeleportAsync(game.PlaceId, { player })
	end
end)
