-- `Color3`.
local host = ...
local datatypes = host.import("datatypes")

local methods, getters = {}, datatypes.fields({ "R", "G", "B" })
getters.r, getters.g, getters.b = getters.R, getters.G, getters.B
local make, unpack = datatypes.define("Color3", methods, getters, {})

local Color3 = {}

function Color3.new(r, g, b)
	return make(r or 0, g or 0, b or 0)
end

function Color3.fromRGB(r, g, b)
	return make((r or 0) / 255, (g or 0) / 255, (b or 0) / 255)
end

function Color3.fromHSV(hue, saturation, value)
	local function channel(offset)
		local sector = (offset + hue * 6) % 6
		return value * (1 - saturation * math.clamp(math.min(sector, 4 - sector), 0, 1))
	end
	return make(channel(5), channel(3), channel(1))
end

function Color3.fromHex(hex)
	local digits = string.match(hex, "^#?(%x+)$") or ""
	if #digits == 3 then
		digits = string.gsub(digits, ".", "%0%0")
	elseif #digits ~= 6 then
		error(`Unable to convert characters to hex value: {hex}`, 2)
	end
	local rgb = tonumber(digits, 16)
	return Color3.fromRGB(rgb // 0x10000, rgb // 0x100 % 0x100, rgb % 0x100)
end

function methods:ToHex()
	local hex = ""
	for _, channel in { unpack(self) } do
		hex ..= string.format("%02x", math.round(math.clamp(channel, 0, 1) * 255))
	end
	return hex
end

function methods:ToHSV()
	local r, g, b = unpack(self)
	local value = math.max(r, g, b)
	local spread = value - math.min(r, g, b)
	if spread == 0 then
		return 0, 0, value
	end
	local sector = if value == r then (g - b) / spread elseif value == g then 2 + (b - r) / spread else 4 + (r - g) / spread
	return sector / 6 % 1, spread / value, value
end

function methods:Lerp(goal, alpha)
	local from = vector.create(unpack(self))
	local mixed = from + (vector.create(unpack(goal)) - from) * alpha
	return make(mixed.x, mixed.y, mixed.z)
end

return table.freeze(Color3)
