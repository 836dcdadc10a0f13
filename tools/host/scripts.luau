-- Runs a realm's scripts: a `Script` while it is enabled and in a place where scripts run, and a module when required.
local host = ...
local datatypes = host.import("datatypes")
local stateOf = host.import("instances").stateOf

local function runChunk(realm, script)
	local chunk = stateOf(script).chunk
	local main = if chunk.ownGlobals then host.compile(chunk.id) else host.compileOnce(chunk.id)
	if type(main) ~= "function" then
		error(main, 0)
	end
	local globals = setmetatable({ script = script }, { __index = realm.globals })
	function globals.require(target)
		return realm.require(if type(target) == "string" then realm.resolve(script, target) else target)
	end
	if chunk.ownGlobals then
		setfenv(main, setmetatable({}, { __index = host.import("standardGlobals") }))
	end
	return main(globals)
end

--- Roblox's require by string: "./sibling", "../uncle", "@self/child" or "@game/Service/module".
local function resolve(realm, script, path)
	local first, rest = string.match(path, "^([^/]*)(.*)$")
	local parent = script.Parent
	local starts = { ["."] = parent, [".."] = parent and parent.Parent, ["@self"] = script, ["@game"] = realm.game }
	local found = starts[first] or error(`Cannot require "{path}": a path starts with ./, ../, @self or @game`, 3)
	for name in string.gmatch(rest, "[^/]+") do
		found = (if name == ".." then found.Parent else found:FindFirstChild(name))
			or error(`Cannot require "{path}": {found:GetFullName()} has no child named {name}`, 3)
	end
	return found
end

local function createRequire(realm, machine)
	local loads = {}
	--- What each thread waits for, so that a circle through two threads is found too.
	local awaited = setmetatable({}, { __mode = "k" })

	local function await(load, module)
		local thread, blocker = coroutine.running(), load
		while blocker and blocker.outcome == nil do
			if blocker.thread == thread then
				error(`Requested module was required recursively: {module:GetFullName()}`, 4)
			end
			blocker = awaited[blocker.thread]
		end
		awaited[thread] = load
		while load.outcome == nil do
			machine.task.wait()
		end
	end

	return function(module)
		if datatypes.typeof(module) ~= "Instance" or module.ClassName ~= "ModuleScript" then
			error("Attempted to call require with invalid argument(s).", 3)
		end
		local load = loads[module]
		if load == nil then
			load = { thread = coroutine.running() }
			loads[module] = load
			load.outcome = machine.asModule(function()
				return { pcall(runChunk, realm, module) }
			end)
		elseif load.outcome == nil then
			await(load, module)
		end
		return if load.outcome[1] then load.outcome[2] else host.builtins.error(load.outcome[2], 0)
	end
end

return function(realm, machine)
	local running = {}

	local function shouldRun(script)
		local game = realm.game
		if stateOf(script).members.RunContext == "Server" then
			return script.Enabled and script:IsDescendantOf(game)
		end
		return script.Enabled
			and (script:IsDescendantOf(game.Workspace) or script:IsDescendantOf(game.ServerScriptService))
	end

	--- Starts or ends one script, if it is not as it should be.
	function realm.refreshScript(script)
		if script.ClassName ~= "Script" or stateOf(script).chunk == nil then
			return
		elseif shouldRun(script) then
			running[script] = running[script] or machine.addScript(function()
				machine.task.defer(runChunk, realm, script)
			end)
		elseif running[script] then
			running[script]:destroy()
			running[script] = nil
		end
	end

	function realm.refreshScripts(root)
		realm.refreshScript(root)
		for _, descendant in root:GetDescendants() do
			realm.refreshScript(descendant)
		end
	end

	function realm.run(script)
		return runChunk(realm, script)
	end

	function realm.resolve(script, path)
		return resolve(realm, script, path)
	end

	realm.require = createRequire(realm, machine)
end
