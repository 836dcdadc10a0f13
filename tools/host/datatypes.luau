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

datatypes.Vector3 = {
	zero = vector.zero,
	one = vector.one,
	new = function(x, y, z)
		return vector.create(x or 0, y or 0, z or 0)
	end,
}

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
