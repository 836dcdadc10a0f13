-- What differs between the classes of `Instance`. A class that is not named here holds children and any property.
local classes = {}

local function metadataHolder()
	local metadata = {}
	return {
		GetMetadata = function()
			return metadata
		end,
		SetMetadata = function(_, value)
			if type(value) ~= "table" or value[1] ~= nil then
				error("Unable to cast to Dictionary", 2)
			end
			metadata = value
		end,
	}
end

local function holding(members)
	return function()
		return table.clone(members)
	end
end

local function ignore() end

--- No client is there to hear them.
local remote = holding({ FireClient = ignore, FireAllClients = ignore })

local DEFAULTS = {
	BoolValue = holding({ Value = false }),
	IntValue = holding({ Value = 0 }),
	NumberValue = holding({ Value = 0 }),
	StringValue = holding({ Value = "" }),
	Script = holding({ Enabled = true, Disabled = false }),
	BindableEvent = holding({
		Fire = function(self, ...)
			self.Event:fire(...)
		end,
	}),
	RemoteEvent = remote,
	UnreliableRemoteEvent = remote,
	DataStoreSetOptions = metadataHolder,
	DataStoreIncrementOptions = metadataHolder,
	DataStoreGetOptions = holding({ UseCache = true }),
	DataStoreOptions = holding({ AllScopes = false, SetExperimentalFeatures = ignore }),
}

local BASES = {
	Script = { "BaseScript", "LuaSourceContainer" },
	ModuleScript = { "LuaSourceContainer" },
	Part = { "BasePart" },
	MeshPart = { "BasePart" },
}

--- The class that has each event. Those of characters, physics and clients can be connected, and never fire.
local EVENTS = {
	Changed = "Instance",
	Destroying = "Instance",
	Event = "BindableEvent",
	TeleportInitFailed = "TeleportService",
	CharacterAdded = "Player",
	CharacterRemoving = "Player",
	OnServerEvent = "BaseRemoteEvent",
	Touched = "BasePart",
	TouchEnded = "BasePart",
}
local BASES_BY_ENDING = { ValueBase = "Value$", BaseRemoteEvent = "RemoteEvent$" }

function classes.defaults(className)
	return if DEFAULTS[className] then DEFAULTS[className]() else {}
end

function classes.isA(className, base)
	if BASES_BY_ENDING[base] then
		return string.find(className, BASES_BY_ENDING[base]) ~= nil
	end
	return base == className or base == "Instance" or table.find(BASES[className] or {}, base) ~= nil
end

function classes.hasEvent(className, name)
	return EVENTS[name] ~= nil and classes.isA(className, EVENTS[name])
end

return classes
