local host = ...

--- A frame signal that runs only while something is connected, so that an idle server costs nothing.
local function frameSignal(machine)
	local signal, running = machine.newSignal(), false
	local function everyFrame()
		repeat
			signal:fire(machine.task.wait())
		until not signal:hasListeners()
		running = false
	end
	function signal.onConnect()
		if not running then
			running = true
			-- The frames must go on after the script that connected first has been destroyed.
			machine.asModule(function()
				machine.task.spawn(everyFrame)
			end)
		end
	end
	return signal
end

local function always(answer)
	return function()
		return answer
	end
end

return function(realm, machine)
	return host.import("instances").create(realm, "RunService", {
		Heartbeat = frameSignal(machine),
		PostSimulation = frameSignal(machine),
		IsStudio = always(machine.isStudio),
		-- The edit mode of Team Create is a client that is not running.
		IsServer = always(machine.role == "server"),
		IsClient = always(machine.role ~= "server"),
		IsRunning = always(machine.role ~= "editor"),
	})
end
