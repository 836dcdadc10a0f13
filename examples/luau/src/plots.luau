-- Furniture on a player's plot. Data stores hold no CFrame or Color3, so each is stored as numbers or text.
local SafeDataStore = require(game:GetService("ServerScriptService").SafeDataStore)

type Stored = { pivot: { number }, color: string }
type Data = { furniture: { [string]: Stored } }
export type Plot = SafeDataStore.Profile<Data>

local plots = {}

--- It takes the library as an argument, so that a test can pass one that is bound to a simulated server.
function plots.open(library: SafeDataStore.SafeDataStore)
	return library.getProfiles("Plots", { template = { furniture = {} } }) :: SafeDataStore.Profiles<Data>
end

function plots.place(plot: Plot, id: string, pivot: CFrame, color: Color3)
	return plot:edit({ "furniture" }, function(furniture)
		furniture[id] = { pivot = { pivot:GetComponents() }, color = color:ToHex() }
	end)
end

function plots.find(plot: Plot, id: string): (CFrame, Color3)
	local stored = plot:get().furniture[id]
	return CFrame.new(table.unpack(stored.pivot)), Color3.fromHex(stored.color)
end

return plots
