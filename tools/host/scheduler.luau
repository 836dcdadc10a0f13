-- The simulator's `task` and virtual clock, for code that is on no simulated server.
local host = ...
local output = host.import("output")

--- `task` is empty until `start`: the realm that loads the simulator needs the table first, and calls none of it.
local scheduler = { task = {} }
local clock

function scheduler.start(realm)
	clock = realm.import("src/simulator/time/scheduler").Scheduler.new(false)
	for name, call in realm.import("src/simulator/time/threads").Threads.new(clock, { resumes = 0 }).task do
		scheduler.task[name] = call
	end
end

function scheduler.now()
	return if clock then clock.now else 0
end

--- Reports the threads that have failed since the last call.
function scheduler.reportErrors()
	output.threadErrors(clock.errors)
end

--- Resumes the threads that fall due within `seconds`, or until `isDone`.
function scheduler.run(seconds, isDone)
	clock:run(seconds, function()
		scheduler.reportErrors()
		return isDone ~= nil and isDone()
	end)
end

return scheduler
