local host = ...

--- A frame signal that runs only while something is connected, so that an idle server costs nothing.
local function frameSignal(task)
	local connections = {}
	local running = false
	local signal = { Wait = function() return task.wait() end }

	function signal:Connect(callback)
		local connection = { Connected = true, callback = callback }
		function connection.Disconnect()
			if connection.Connected then
				connection.Connected = false
				table.remove(connections, table.find(connections, connection))
			end
		end
		table.insert(connections, connection)
		if not running then
			running = true
			task.spawn(function()
				repeat
					local elapsed = task.wait()
					for _, listener in table.clone(connections) do
						if listener.Connected then
							task.spawn(listener.callback, elapsed)
						end
					end
				until #connections == 0
				running = false
			end)
		end
		return connection
	end
	return signal
end

local function always(answer)
	return function()
		return answer
	end
end

return function(task, isStudio, role)
	return host.import("instances").create("RunService", {
		Heartbeat = frameSignal(task),
		PostSimulation = frameSignal(task),
		IsStudio = always(isStudio),
		-- The edit mode of Team Create is a client that is not running.
		IsServer = always(role == "server"),
		IsClient = always(role ~= "server"),
		IsRunning = always(role ~= "editor"),
	})
end
