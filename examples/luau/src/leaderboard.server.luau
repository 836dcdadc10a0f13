-- Best scores. `submit` does not yield, and no failure can lower or double a score.
local Players = game:GetService("Players")
local SafeDataStore = require(game:GetService("ServerScriptService").SafeDataStore)

local bestScores = SafeDataStore.getLeaderboard("BestScores")

Players.PlayerAdded:Connect(function(player)
	local best = 0
	for _ = 1, 3 do
		task.wait(10)
		local score = math.random(1000)
		print(`{player.Name} scored {score}`)
		bestScores:submit(player.UserId, score)
		best = math.max(best, score)
	end
	task.wait(70)
	local standing = bestScores:rankOf(best)
	if standing.ok then
		print(`{player.Name} is {if standing.value.exact then "" else "about "}number {standing.value.rank}`)
	end
end)

while task.wait(90) do
	local top = bestScores:top(3)
	if top.ok then
		for _, entry in top.value do
			print(`#{entry.rank} is user {entry.key} with {entry.score}`)
		end
	end
end
