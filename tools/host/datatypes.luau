-- Stand-ins for Roblox's data types. They are userdata, as the real ones are, so nothing takes them for tables.
local host = ...

local datatypes = {}
local typeNames = setmetatable({}, { __mode = "k" })

function datatypes.new(typeName, metamethods)
	local value = newproxy(true)
	local metatable = getmetatable(value)
	for name, metamethod in metamethods do
		metatable[name] = metamethod
	end
	typeNames[value] = typeName
	return value
end

function datatypes.typeof(value)
	local kind = type(value)
	if kind == "userdata" then
		return typeNames[value] or kind
	elseif kind == "table" then
		-- The simulator marks the tables that stand for Roblox's objects.
		return rawget(value, "__robloxType") or kind
	end
	return if kind == "vector" then "Vector3" else kind
end

local function named(typeName, name, members)
	return datatypes.new(typeName, {
		__index = function(_, key)
			return members[key] or error(`{key} is not a valid member of "{name}"`, 2)
		end,
		__tostring = function()
			return name
		end,
	})
end

local function createEnum(enumName, values)
	local members, items = {}, {}
	local enum = named("Enum", enumName, members)
	for name, value in values do
		local fields = { Name = name, Value = value, EnumType = enum }
		members[name] = named("EnumItem", `Enum.{enumName}.{name}`, fields)
		table.insert(items, members[name])
	end
	table.sort(items, function(a, b)
		return a.Value < b.Value
	end)
	function members.GetEnumItems()
		return table.clone(items)
	end
	return enum
end

local enums = setmetatable({}, {
	__index = function(created, enumName)
		local values = host.import("enums")[enumName]
		created[enumName] = values and createEnum(enumName, values)
		return rawget(created, enumName)
	end,
})
datatypes.Enum = named("Enums", "Enum", enums)

--- Defines an immutable type whose values each hold an array of numbers. `members` has its methods, and `getters` its
--- properties. It gives a function that makes a value, and one that gives the numbers of an argument.
function datatypes.define(typeName, members, getters, operators)
	local numbers = setmetatable({}, { __mode = "k" })
	local metamethods = table.clone(operators)
	function metamethods.__index(self, key)
		if getters[key] then
			return getters[key](numbers[self])
		end
		return members[key] or error(`{key} is not a valid member of {typeName}`, 2)
	end
	function metamethods.__newindex(_, key)
		error(`{key} cannot be assigned to`, 2)
	end
	function metamethods.__tostring(self)
		local texts = {}
		for index, number in numbers[self] do
			texts[index] = string.format("%.9g", number)
		end
		return table.concat(texts, ", ")
	end
	function metamethods.__eq(a, b)
		for index, number in numbers[a] do
			if number ~= numbers[b][index] then
				return false
			end
		end
		return true
	end

	local function make(...)
		local own = table.pack(...)
		for index = 1, own.n do
			local number = tonumber(own[index]) or error(`{typeName} takes numbers, not {datatypes.typeof(own[index])}`, 3)
			-- Roblox keeps 32 bits of each, so a serializer's round trip is no more exact here than there.
			own[index] = vector.create(number, 0, 0).x
		end
		own.n = nil
		local value = datatypes.new(typeName, metamethods)
		numbers[value] = own
		return value
	end
	local function unpack(value)
		return table.unpack(numbers[value] or error(`{typeName} expected, got {datatypes.typeof(value)}`, 3))
	end
	return make, unpack
end

--- A getter for each of `names`, which are those of a value's first numbers.
function datatypes.fields(names)
	local getters = {}
	for index, name in names do
		getters[name] = function(numbers)
			return numbers[index]
		end
	end
	return getters
end

function datatypes.DateTime(unixTime)
	local function fromMillis(millis)
		return named("DateTime", tostring(millis), { UnixTimestampMillis = millis, UnixTimestamp = millis // 1000 })
	end
	return {
		fromUnixTimestampMillis = fromMillis,
		fromUnixTimestamp = function(seconds)
			return fromMillis(seconds * 1000)
		end,
		now = function()
			return fromMillis(math.floor(unixTime() * 1000))
		end,
	}
end

return datatypes
