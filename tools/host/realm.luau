-- One Roblox server as its scripts see it: a copy of a place, a module cache and a set of globals.
local host = ...
local classes = host.import("classes")
local datatypes = host.import("datatypes")
local instances = host.import("instances")
local output = host.import("output")

local CONTAINERS = { "ReplicatedStorage", "ServerScriptService", "ServerStorage", "Workspace" }

--- The legacy `wait`, `delay` and `spawn` take two frames at the least.
local function legacySeconds(seconds)
	return math.max(seconds or 0, 0.03)
end

local function newInstance(realm, className, parent)
	local instance = instances.create(realm, className)
	instance.Parent = parent
	return instance
end

--- Puts a place's instances under `game`, without starting its scripts.
local function populate(realm, tree)
	-- The latest at each path, as siblings may share a name.
	local byPath, declared = { [""] = realm.game }, {}
	for _, container in realm.game:GetChildren() do
		byPath[`/{container.Name}`] = container
	end
	for _, item in tree do
		local path = ""
		for depth, name in item.path do
			local parent, isItem = byPath[path], depth == #item.path
			path ..= `/{name}`
			if byPath[path] == nil or (isItem and declared[path]) then
				local child = instances.create(realm, "Folder", { Name = name, Parent = parent })
				table.insert(instances.stateOf(parent).children, child)
				byPath[path] = child
			end
		end
		declared[path] = true
		local state = instances.stateOf(byPath[path])
		for _, members in { classes.defaults(item.className), item.properties or {}, { ClassName = item.className } } do
			for name, value in members do
				state.members[name] = value
			end
		end
		state.chunk, state.attributes = item.chunk, table.clone(item.attributes or {})
	end
end

local function createGame(realm, machine, Random)
	local services = machine.createServices(realm)
	services.RunService = host.import("runService")(realm, machine)
	services.HttpService = host.import("httpService")(realm, Random.new())

	local members = table.clone(machine.game)
	function members:GetService(name)
		return services[name] or self:FindFirstChild(name) or error(`{name} is not simulated`, 2)
	end
	local game = instances.create(realm, "DataModel", setmetatable(members, { __index = services }))
	for _, name in CONTAINERS do
		newInstance(realm, name, game)
	end
	return game
end

local function createGlobals(realm, machine)
	local task = machine.task
	local Random, ownMath = host.import("random")(machine.seed)
	local game = createGame(realm, machine, Random)
	return {
		game = game,
		workspace = game.Workspace,
		_G = {},
		shared = {},
		print = function(...)
			machine.print(output.join(...))
		end,
		warn = function(...)
			machine.warn(output.join(...))
		end,
		typeof = datatypes.typeof,
		error = host.builtins.error,
		coroutine = host.builtins.coroutine,
		task = task,
		wait = function(seconds)
			return task.wait(legacySeconds(seconds)), machine.uptime()
		end,
		spawn = function(work)
			task.delay(legacySeconds(), work)
		end,
		delay = function(seconds, work)
			task.delay(legacySeconds(seconds), work)
		end,
		tick = machine.unixTime,
		time = machine.uptime,
		os = {
			clock = machine.clock,
			difftime = os.difftime,
			time = function(date)
				return if date then os.time(date) else math.floor(machine.unixTime())
			end,
			date = function(format, at)
				return os.date(format, at or math.floor(machine.unixTime()))
			end,
		},
		DateTime = datatypes.DateTime(machine.unixTime),
		Random = Random,
		math = ownMath,
		Enum = datatypes.Enum,
		Instance = {
			new = function(className, parent)
				return newInstance(realm, className, parent)
			end,
		},
		Vector3 = host.import("vector3").Vector3,
		CFrame = host.import("cframe"),
		Color3 = host.import("color3"),
	}
end

--- `machine` has what differs between servers: see `rootRealm.luau`.
return function(tree, machine)
	local realm = { newSignal = machine.newSignal }
	host.import("scripts")(realm, machine)
	realm.globals = createGlobals(realm, machine)
	realm.game = realm.globals.game
	populate(realm, tree)

	--- The instance at a path such as "ReplicatedStorage/Project", or at a list of names.
	function realm.find(path)
		local instance = realm.game
		for _, name in if type(path) == "string" then string.split(path, "/") else path do
			instance = instance:WaitForChild(name)
		end
		return instance
	end

	--- Loads a compiled module of this project by its source path, such as "src/simulator/json".
	function realm.import(path)
		return realm.require(realm.find(`ReplicatedStorage/Project/{path}`))
	end

	return realm
end
