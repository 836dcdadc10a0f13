-- `Random` and `math.random`, repeatable from a seed. The sequences are not Roblox's.
local host = ...
local datatypes = host.import("datatypes")

--- The simulator's generator. It is made on the first draw, because the simulator loads after the globals exist.
local function generator(seed, stream)
	local nextNumber
	return function()
		nextNumber = nextNumber or host.import("rootRealm").import("src/simulator/time/random").createRandom(seed, stream)
		return nextNumber()
	end
end

local function integer(nextNumber, min, max)
	return min + math.floor(nextNumber() * (max - min + 1))
end

local function newRandom(nextNumber)
	local methods = {}
	function methods:NextNumber(min, max)
		return if min then min + nextNumber() * (max - min) else nextNumber()
	end
	function methods:NextInteger(min, max)
		return integer(nextNumber, min, max)
	end
	function methods:Shuffle(list)
		for index = #list, 2, -1 do
			local other = integer(nextNumber, 1, index)
			list[index], list[other] = list[other], list[index]
		end
	end
	return datatypes.new("Random", { __index = methods })
end

--- Returns one server's `Random` and `math`.
return function(seed)
	local streams = 0
	--- With no seed of its own, each generator is another stream of the server's.
	local function generatorFor(chosenSeed)
		streams += 1
		return if chosenSeed then generator(chosenSeed, 0) else generator(seed, streams)
	end

	local Random = {}
	function Random.new(chosenSeed)
		return newRandom(generatorFor(chosenSeed))
	end

	local ownMath = table.clone(math)
	local nextNumber = generatorFor()
	function ownMath.random(min, max)
		return if max then integer(nextNumber, min, max) elseif min then integer(nextNumber, 1, min) else nextNumber()
	end
	function ownMath.randomseed(chosenSeed)
		nextNumber = generatorFor(chosenSeed)
	end
	return Random, ownMath
end
