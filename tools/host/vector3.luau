-- `Vector3`. Neither VM lets Luau's own vectors have methods, so it wraps one.
local host = ...
local datatypes = host.import("datatypes")

local methods, operators, getters = {}, {}, datatypes.fields({ "X", "Y", "Z" })
getters.x, getters.y, getters.z = getters.X, getters.Y, getters.Z
local make, unpack

--- Equal vectors are one table key in Roblox, so they are one value here.
local known = setmetatable({}, { __mode = "v" })

local function wrap(native)
	local value = known[native] or make(native.x, native.y, native.z)
	if native == native then
		known[native] = value
	end
	return value
end

local function unwrap(value)
	return vector.create(unpack(value))
end

local function operand(value)
	return if type(value) == "number" then value else unwrap(value)
end

--- Makes a function of native vectors into one of `Vector3`s.
local function lift(work)
	return function(a, b, c)
		local result = work(operand(a), b and operand(b), c and operand(c))
		return if type(result) == "vector" then wrap(result) else result
	end
end

local function unary(work)
	return lift(function(a)
		return work(a)
	end)
end

local function binary(work)
	return lift(function(a, b)
		return work(a, b)
	end)
end

operators.__add = lift(function(a, b) return a + b end)
operators.__sub = lift(function(a, b) return a - b end)
operators.__mul = lift(function(a, b) return a * b end)
operators.__div = lift(function(a, b) return a / b end)
operators.__idiv = lift(function(a, b) return a // b end)
operators.__unm = lift(function(a) return -a end)
make, unpack = datatypes.define("Vector3", methods, getters, operators)

methods.Abs, methods.Ceil = unary(vector.abs), unary(vector.ceil)
methods.Floor, methods.Sign = unary(vector.floor), unary(vector.sign)
methods.Dot, methods.Cross = binary(vector.dot), binary(vector.cross)
methods.Min, methods.Max = binary(vector.min), binary(vector.max)
methods.Angle = lift(vector.angle)
methods.Lerp = lift(function(a, b, alpha)
	return a + (b - a) * alpha
end)
methods.FuzzyEq = lift(function(a, b, epsilon)
	local excess = vector.abs(a - b) - (vector.abs(a) + vector.one) * (epsilon or 1e-5)
	return math.max(excess.x, excess.y, excess.z) <= 0
end)

function getters.Magnitude(numbers)
	return vector.magnitude(vector.create(table.unpack(numbers)))
end

function getters.Unit(numbers)
	return wrap(vector.normalize(vector.create(table.unpack(numbers))))
end

local function new(x, y, z)
	return wrap(unwrap(make(x or 0, y or 0, z or 0)))
end

return {
	wrap = wrap,
	unwrap = unwrap,
	Vector3 = table.freeze({
		new = new,
		zero = new(),
		one = new(1, 1, 1),
		xAxis = new(1, 0, 0),
		yAxis = new(0, 1, 0),
		zAxis = new(0, 0, 1),
	}),
}
