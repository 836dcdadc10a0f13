-- As much of `Instance` as scripts need to find, clone and destroy each other, and to call data stores.
local host = ...
local classes = host.import("classes")
local datatypes = host.import("datatypes")

--- Roblox would wait for ever. An error tells a test more.
local LONGEST_WAIT = 30
local STATE = {}

local instances = {}
local methods = {}

--- `realm` is the instance's server, and `chunk` is a script's code.
local function newState(realm, members)
	return { realm = realm, members = members, children = {}, attributes = {}, signals = {} }
end

local function stateOf(instance)
	return instance[STATE]
end
instances.stateOf = stateOf

local function fire(instance, event, ...)
	local signal = stateOf(instance).signals[event]
	if signal then
		signal:fire(...)
	end
end

local function findChild(instance, test)
	for _, child in stateOf(instance).children do
		if test(child) then
			return child
		end
	end
	return nil
end

function methods:GetChildren()
	return table.clone(stateOf(self).children)
end

function methods:GetDescendants()
	local found = {}
	for _, child in stateOf(self).children do
		table.insert(found, child)
		local below = child:GetDescendants()
		table.move(below, 1, #below, #found + 1, found)
	end
	return found
end

function methods:FindFirstChild(name, recursive)
	for _, child in if recursive then self:GetDescendants() else stateOf(self).children do
		if stateOf(child).members.Name == name then
			return child
		end
	end
	return nil
end

function methods:FindFirstChildOfClass(className)
	return findChild(self, function(child)
		return child.ClassName == className
	end)
end

function methods:FindFirstChildWhichIsA(className)
	return findChild(self, function(child)
		return child:IsA(className)
	end)
end

function methods:FindFirstAncestor(name)
	local ancestor = self.Parent
	while ancestor and ancestor.Name ~= name do
		ancestor = ancestor.Parent
	end
	return ancestor
end

function methods:FindFirstAncestorWhichIsA(className)
	local ancestor = self.Parent
	while ancestor and not classes.isA(ancestor.ClassName, className) do
		ancestor = ancestor.Parent
	end
	return ancestor
end

function methods:WaitForChild(name, timeout)
	local child, waited = self:FindFirstChild(name), 0
	while child == nil and waited < (timeout or LONGEST_WAIT) and coroutine.isyieldable() do
		waited += stateOf(self).realm.globals.task.wait()
		child = self:FindFirstChild(name)
	end
	if child == nil and timeout == nil then
		error(`{self:GetFullName()} has no child named {name}`, 2)
	end
	return child
end

function methods:IsA(className)
	return classes.isA(self.ClassName, className)
end

function methods:IsDescendantOf(ancestor)
	local parent = self.Parent
	return parent ~= nil and (parent == ancestor or methods.IsDescendantOf(parent, ancestor))
end

function methods:GetFullName()
	local name, parent = self.Name or self.ClassName, self.Parent
	return if parent and parent.ClassName ~= "DataModel" then `{methods.GetFullName(parent)}.{name}` else name
end

function methods:GetAttribute(name)
	return stateOf(self).attributes[name]
end

function methods:GetAttributes()
	return table.clone(stateOf(self).attributes)
end

function methods:SetAttribute(name, value)
	stateOf(self).attributes[name] = value
end

function methods:Clone()
	local state = stateOf(self)
	local members = table.clone(state.members)
	members.Parent = nil
	local copy = instances.create(state.realm, members.ClassName, members)
	stateOf(copy).attributes, stateOf(copy).chunk = table.clone(state.attributes), state.chunk
	for _, child in state.children do
		child:Clone().Parent = copy
	end
	return copy
end

function methods:Destroy()
	local state = stateOf(self)
	if state.isDestroyed then
		return
	end
	state.isDestroyed = true
	for _, instance in { self, table.unpack(self:GetDescendants()) } do
		fire(instance, "Destroying")
		stateOf(instance).signals = {}
	end
	self.Parent = nil
	for _, child in self:GetChildren() do
		child:Destroy()
	end
end

local function findMember(self, key)
	local state = stateOf(self)
	if classes.hasEvent(state.members.ClassName, key) then
		state.signals[key] = state.signals[key] or state.realm.newSignal(state.members.ClassName == "BindableEvent")
		return state.signals[key]
	end
	return methods[key] or methods.FindFirstChild(self, key)
end

local function getMember(self, key)
	local members = stateOf(self).members
	local member = members[key]
	if member ~= nil or key == "Parent" or (key == "Value" and members.ClassName == "ObjectValue") then
		return member
	end
	return findMember(self, key) or error(`{key} is not a valid member of {self.ClassName} "{self:GetFullName()}"`, 3)
end

local function move(self, parent)
	local state = stateOf(self)
	if parent and state.isDestroyed then
		error(`The Parent property of {self.Name} is locked`, 3)
	end
	if state.members.Parent then
		local siblings = stateOf(state.members.Parent).children
		table.remove(siblings, table.find(siblings, self))
	end
	if parent then
		table.insert(stateOf(parent).children, self)
	end
end

local function setMember(self, key, value)
	local state = stateOf(self)
	local members = state.members
	if members[key] == value then
		return
	elseif key == "Parent" then
		move(self, value)
	end
	members[key] = value
	if key == "Enabled" or key == "Disabled" then
		members[if key == "Enabled" then "Disabled" else "Enabled"] = not value
	end
	if key == "Parent" or key == "Enabled" or key == "Disabled" then
		state.realm.refreshScripts(self)
	end
	if not classes.isA(members.ClassName, "ValueBase") then
		fire(self, "Changed", key)
	elseif key == "Value" then
		fire(self, "Changed", value)
	end
end

--- Lets the objects of one of the simulator's classes have children and attributes, as a player has leaderstats.
function instances.extend(class, realmOf)
	class.__index = function(self, key)
		if key == STATE then
			rawset(self, STATE, newState(realmOf(self), self))
			return self[STATE]
		end
		return class[key] or findMember(self, key)
	end
end

--- `members` holds the class's own properties and methods, and becomes the instance's.
function instances.create(realm, className, members)
	members = members or classes.defaults(className)
	members.ClassName = className
	members.Name = members.Name or className
	local state = newState(realm, members)
	return datatypes.new("Instance", {
		__index = function(self, key)
			return if key == STATE then state else getMember(self, key)
		end,
		__newindex = setMember,
		__tostring = function()
			return members.Name
		end,
	})
end

return instances
