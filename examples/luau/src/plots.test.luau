-- A sofa is still where it was put after its server has crashed.
local testing = require(game:GetService("ServerScriptService").SafeDataStore).testing
local plots = require(script.Parent.plots)

local PIVOT = CFrame.new(Vector3.new(4, 0.5, -12.1)) * CFrame.Angles(0, math.rad(30), 0)
local COLOR = Color3.fromRGB(200, 40, 90)

local world = testing.createWorld()

local function loadOn(server)
	return server:run(function()
		local loaded = plots.open(testing.connect(server)):load(1)
		assert(loaded.ok)
		return loaded.value
	end)
end

local first = world:addServer()
assert(plots.place(loadOn(first), "sofa", PIVOT, COLOR).ok)
world:advance(20)
first:crash()

local pivot, color = plots.find(loadOn(world:addServer()), "sofa")
assert(pivot == PIVOT, `the sofa is at {pivot}`)
assert(color == COLOR, `its color is {color}`)
