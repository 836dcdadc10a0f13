-- Runs in each coin. Destroying the coin ends this script, with every thread and connection that it made.
local Players = game:GetService("Players")
local Purse = require(game:GetService("ServerScriptService").Purse)

local coin = script.Parent
local player = Players:GetPlayerByUserId(coin:GetAttribute("UserId"))

if player and Purse.isReady(player) then
	print(`picked up {coin.Name} for {player.UserId}`)
	Purse.add(player, coin.Name)
end
coin:Destroy()
