-- Both VMs start here. `compile` gives a new function for a chunk of the job, or its syntax error.
-- `builtins` has the `coroutine` and `error` that behave as Roblox's do on this VM.
local compile, builtins = ...

local host = { compile = compile, builtins = builtins, job = compile("job")() }
local compiled = {}
function host.compileOnce(id)
	compiled[id] = compiled[id] or compile(id)
	return compiled[id]
end

local loaded = {}
function host.import(name)
	loaded[name] = loaded[name] or compile(name)(host)
	return loaded[name]
end

local output = host.import("output")
local scheduler = host.import("scheduler")

local realm = host.import("rootRealm")
scheduler.start(realm)

local ended = false
scheduler.task.spawn(function()
	local succeeded, result = xpcall(host.import(host.job.program), output.traceback, realm, host.job.args)
	if not succeeded then
		output.send("error", result)
	elseif result ~= nil then
		output.send("result", realm.globals.game.HttpService:JSONEncode(result))
	end
	ended = true
end)

local LONGEST_RUN = 24 * 60 * 60
scheduler.run(LONGEST_RUN, function()
	return ended
end)
if not ended then
	output.send("error", "The run never ended: it waits for something that does not happen.")
	return
end

-- A thread that was left behind can still fail.
scheduler.run(60)
