-- A goal that every server works toward. Each add counts once, however many servers there are.
local Players = game:GetService("Players")
local SafeDataStore = require(game:GetService("ServerScriptService").SafeDataStore)

local GOAL = 1000

local trees = SafeDataStore.getCounter("TreesPlanted")

Players.PlayerAdded:Connect(function(player)
	for _ = 1, 20 do
		task.wait(2)
		trees:add(1)
	end
	print(`{player.Name} planted 20 trees`)
end)

while task.wait(25) do
	local total = trees:get()
	if total.ok then
		print(`{total.value} of {GOAL} trees are planted`)
	end
end
