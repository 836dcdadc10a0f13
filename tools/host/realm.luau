-- One Roblox server as its scripts see it: a copy of a place, a module cache and a set of globals.
local host = ...
local datatypes = host.import("datatypes")
local instances = host.import("instances")
local output = host.import("output")

--- Puts a place's scripts under `game`, and returns the chunk name of each.
local function populate(game, tree)
	local chunkNames = {}
	for _, script in tree do
		local instance = game
		for _, name in script.path do
			local child = instance:FindFirstChild(name)
			if child == nil then
				child = instances.new("Folder", instance)
				child.Name = name
			end
			instance = child
		end
		instance.ClassName = script.className
		chunkNames[instance] = script.chunk
	end
	return chunkNames
end

local function createGame(machine, Random)
	local services = table.clone(machine.services)
	services.RunService = host.import("runService")(machine.task, machine.isStudio, machine.role)
	services.HttpService = host.import("httpService")(Random.new())

	local members = table.clone(machine.game)
	function members:GetService(name)
		return services[name] or self:FindFirstChild(name) or error(`{name} is not simulated`, 2)
	end
	local game = instances.create("DataModel", setmetatable(members, { __index = services }))
	for _, name in { "ReplicatedStorage", "ServerScriptService", "ServerStorage", "Workspace" } do
		instances.new(name, game)
	end
	return game
end

--- It takes one connection and no arguments, which is all that the module needs.
local function newBindableEvent(machine)
	local fire
	return instances.create("BindableEvent", {
		Event = {
			Connect = function(_, handler)
				assert(fire == nil, "a simulated BindableEvent takes one connection")
				fire = machine.createEvent(handler)
			end,
		},
		Fire = function()
			if fire then
				fire()
			end
		end,
	})
end

local function createGlobals(machine)
	local task = machine.task
	local Random, ownMath = host.import("random")(machine.seed)
	local game = createGame(machine, Random)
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
		wait = task.wait,
		spawn = task.defer,
		delay = task.delay,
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
				return if className == "BindableEvent" then newBindableEvent(machine) else instances.new(className, parent)
			end,
		},
		Vector3 = datatypes.Vector3,
	}
end

--- `machine` has what differs between servers: see `rootRealm.luau`.
return function(tree, machine)
	local globals = createGlobals(machine)
	local chunkNames = populate(globals.game, tree)
	local realm = { globals = globals }

	function realm.run(script)
		local chunk = host.chunks[chunkNames[script]]
		if type(chunk) ~= "function" then
			error(chunk, 0)
		end
		if script.ClassName == "Script" then
			-- Hand-written scripts may set globals, which no other server must see.
			setfenv(chunk, setmetatable({}, { __index = _G }))
		end
		return chunk(setmetatable({ script = script }, { __index = globals }))
	end

	local results = {}
	function globals.require(module)
		if datatypes.typeof(module) ~= "Instance" or module.ClassName ~= "ModuleScript" then
			error("Attempted to call require with invalid argument(s).", 2)
		end
		results[module] = results[module] or machine.asModule(function()
			return { realm.run(module) }
		end)
		return results[module][1]
	end

	--- The instance at a path such as "ReplicatedStorage/Project".
	function realm.find(path)
		local instance = globals.game
		for name in string.gmatch(path, "[^/]+") do
			instance = instance:WaitForChild(name)
		end
		return instance
	end

	--- Loads a compiled module of this project by its source path, such as "src/simulator/json".
	function realm.import(path)
		return globals.require(realm.find(`ReplicatedStorage/Project/{path}`))
	end

	return realm
end
