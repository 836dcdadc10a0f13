-- Player data. It is loaded on joining, saved as it changes, and released on leaving.
local SafeDataStore = require(game:GetService("ServerScriptService").SafeDataStore)

type Data = { seconds: number }

local profiles = SafeDataStore.getProfiles("Playtime", { template = { seconds = 0 } }) :: SafeDataStore.Profiles<Data>

local function showLeaderstats(player: Player, profile: SafeDataStore.Profile<Data>)
	local leaderstats = Instance.new("Folder")
	leaderstats.Name = "leaderstats"
	leaderstats.Parent = player

	local stat = Instance.new("IntValue")
	stat.Name = "Seconds"
	stat.Parent = leaderstats
	profile:observe({ "seconds" }, function(seconds)
		stat.Value = seconds
	end)
end

profiles:trackPlayers({
	onLoaded = function(player, profile)
		showLeaderstats(player, profile)
		while task.wait(1) and profile:isActive() do
			profile:edit(function(data: Data)
				data.seconds += 1
			end)
		end
	end,
	onLeaving = function(player, profile)
		print(`{player.Name} leaves after {profile:get().seconds} s`)
	end,
})
