-- `CFrame`. The sums are done on its position and its three axes, as native vectors.
local host = ...
local datatypes = host.import("datatypes")
local vectors = host.import("vector3")
local wrap, unwrap = vectors.wrap, vectors.unwrap

local X, Y, Z = vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(0, 0, 1)
--- A sine this close to 1 leaves two of the Euler angles turning about one axis.
local GIMBAL_LOCK = 1 - 1e-7

local CFrame, methods, operators, getters = {}, {}, {}, datatypes.fields({ "X", "Y", "Z" })
local make, unpack

local function join(at, x, y, z)
	return make(at.x, at.y, at.z, x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z)
end

local function columns(px, py, pz, r00, r01, r02, r10, r11, r12, r20, r21, r22)
	local create = vector.create
	return create(px, py, pz), create(r00, r10, r20), create(r01, r11, r21), create(r02, r12, r22)
end

local function rotate(frame, direction)
	local _, x, y, z = columns(unpack(frame))
	return x * direction.x + y * direction.y + z * direction.z
end

local function moved(frame, offset)
	local at, x, y, z = columns(unpack(frame))
	return join(at + offset, x, y, z)
end

function operators.__mul(frame, other)
	local origin = columns(unpack(frame))
	if datatypes.typeof(other) == "Vector3" then
		return wrap(origin + rotate(frame, unwrap(other)))
	end
	local at, x, y, z = columns(unpack(other))
	return join(origin + rotate(frame, at), rotate(frame, x), rotate(frame, y), rotate(frame, z))
end

function operators.__add(frame, offset)
	return moved(frame, unwrap(offset))
end

function operators.__sub(frame, offset)
	return moved(frame, -unwrap(offset))
end

make, unpack = datatypes.define("CFrame", methods, getters, operators)

local function fromQuaternion(at, x, y, z, w)
	local scale = 2 / (x * x + y * y + z * z + w * w)
	local axis = vector.create(x, y, z)
	local function turn(direction)
		return direction + vector.cross(axis, vector.cross(axis, direction) + direction * w) * scale
	end
	return join(at, turn(X), turn(Y), turn(Z))
end

--- It starts from the largest part, so that it never divides by a small one.
local function toQuaternion(frame)
	local _, _, _, r00, r01, r02, r10, r11, r12, r20, r21, r22 = unpack(frame)
	local candidates = {
		{ 1 + r00 - r11 - r22, r01 + r10, r02 + r20, r21 - r12 },
		{ r01 + r10, 1 - r00 + r11 - r22, r12 + r21, r02 - r20 },
		{ r02 + r20, r12 + r21, 1 - r00 - r11 + r22, r10 - r01 },
		{ r21 - r12, r02 - r20, r10 - r01, 1 + r00 + r11 + r22 },
	}
	local largest = 4
	for index, candidate in candidates do
		largest = if candidate[index] > candidates[largest][largest] then index else largest
	end
	local x, y, z, w = table.unpack(candidates[largest])
	local length = math.sqrt(x * x + y * y + z * z + w * w) * (if w < 0 then -1 else 1)
	return vector.create(x, y, z) / length, w / length
end

local function about(axis, angle)
	local part = vector.normalize(axis) * math.sin(angle / 2)
	return fromQuaternion(vector.zero, part.x, part.y, part.z, math.cos(angle / 2))
end

function CFrame.lookAt(at, target, up)
	local z = vector.normalize(unwrap(at) - unwrap(target))
	local x = vector.cross(if up then unwrap(up) else Y, z)
	x = if x == vector.zero then X else vector.normalize(x)
	return join(unwrap(at), x, vector.cross(z, x), z)
end

function CFrame.new(...)
	local count = select("#", ...)
	if count == 0 or count == 1 then
		return join(if count == 1 then unwrap(...) else vector.zero, X, Y, Z)
	elseif count == 2 then
		return CFrame.lookAt(...)
	elseif count == 3 then
		return join(unwrap(vectors.Vector3.new(...)), X, Y, Z)
	elseif count == 7 then
		return fromQuaternion(unwrap(vectors.Vector3.new(...)), select(4, ...))
	end
	return if count == 12 then make(...) else error(`Invalid number of arguments: {count}`, 2)
end

function CFrame.fromMatrix(at, x, y, z)
	local third = if z then unwrap(z) else vector.normalize(vector.cross(unwrap(x), unwrap(y)))
	return join(unwrap(at), unwrap(x), unwrap(y), third)
end

function CFrame.fromAxisAngle(axis, angle)
	return about(unwrap(axis), angle)
end

function CFrame.Angles(x, y, z)
	return about(X, x) * about(Y, y) * about(Z, z)
end

function CFrame.fromOrientation(x, y, z)
	return about(Y, y) * about(X, x) * about(Z, z)
end

CFrame.fromEulerAnglesXYZ, CFrame.fromEulerAnglesYXZ = CFrame.Angles, CFrame.fromOrientation
CFrame.identity = CFrame.new()

for name, pick in {
	Position = function(at) return at end,
	XVector = function(_, x) return x end,
	YVector = function(_, _, y) return y end,
	ZVector = function(_, _, _, z) return z end,
	LookVector = function(_, _, _, z) return -z end,
} do
	getters[name] = function(numbers)
		return wrap(pick(columns(table.unpack(numbers))))
	end
end
getters.p, getters.RightVector, getters.UpVector = getters.Position, getters.XVector, getters.YVector

function getters.Rotation(numbers)
	return make(0, 0, 0, table.unpack(numbers, 4))
end

methods.GetComponents, methods.components = unpack, unpack
methods.ToWorldSpace, methods.PointToWorldSpace = operators.__mul, operators.__mul

function methods:Inverse()
	local at, x, y, z = columns(unpack(self))
	local back = make(0, 0, 0, x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z)
	return moved(back, -rotate(back, at))
end

function methods:ToObjectSpace(other)
	return self:Inverse() * other
end
methods.PointToObjectSpace = methods.ToObjectSpace

function methods:VectorToWorldSpace(direction)
	return self.Rotation * direction
end

function methods:VectorToObjectSpace(direction)
	return self.Rotation:Inverse() * direction
end

function methods:ToEulerAnglesXYZ()
	local _, _, _, r00, r01, r02, r10, r11, r12, _, _, r22 = unpack(self)
	if math.abs(r02) >= GIMBAL_LOCK then
		return math.atan2(r10, r11) * math.sign(r02), math.pi / 2 * math.sign(r02), 0
	end
	return math.atan2(-r12, r22), math.asin(r02), math.atan2(-r01, r00)
end

function methods:ToOrientation()
	local _, _, _, r00, _, r02, r10, r11, r12, r20, _, r22 = unpack(self)
	if math.abs(r12) >= GIMBAL_LOCK then
		return -math.pi / 2 * math.sign(r12), math.atan2(-r20, r00), 0
	end
	return math.asin(-r12), math.atan2(r02, r22), math.atan2(r10, r11)
end
methods.ToEulerAnglesYXZ = methods.ToOrientation

function methods:ToAxisAngle()
	local part, w = toQuaternion(self)
	local sine = vector.magnitude(part)
	return wrap(if sine == 0 then X else part / sine), 2 * math.atan2(sine, w)
end

function methods:Lerp(goal, alpha)
	local axis, angle = self:ToObjectSpace(goal):ToAxisAngle()
	return self.Rotation * CFrame.fromAxisAngle(axis, angle * alpha) + self.Position:Lerp(goal.Position, alpha)
end

function methods:FuzzyEq(other, epsilon)
	local _, angle = self:ToObjectSpace(other):ToAxisAngle()
	return self.Position:FuzzyEq(other.Position, epsilon) and angle <= (epsilon or 1e-5)
end

return table.freeze(CFrame)
