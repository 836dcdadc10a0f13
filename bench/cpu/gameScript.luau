-- Loaded on a simulated server. It requires the module as a game does, but with a `JSONEncode` of the benchmark's.
local ReplicatedStorage = game:GetService("ReplicatedStorage")

return function(entry, encode)
	-- `tools/bench.ts` puts the built model in the place. It carries its own dependencies.
	local module = if entry == "luau" then ReplicatedStorage.SafeDataStore else ReplicatedStorage.Project.src
	local packages = (if entry == "luau" then module else ReplicatedStorage).node_modules["@rbxts"]
	require(packages.services).HttpService = {
		JSONEncode = function(_, value)
			return encode(value)
		end,
	}
	return require(module)
end
