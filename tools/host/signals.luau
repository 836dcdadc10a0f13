-- Events, as the simulator has them: a connection ends with the script that made it.
local host = ...

local Lazy = {}
Lazy.__index = Lazy

-- The simulator cannot be loaded yet when its own runtime asks for `Heartbeat`.
for _, method in { "Connect", "Once", "Wait" } do
	Lazy[method] = function(self, ...)
		self.signal = self.signal
			or host.import("rootRealm").import("src/simulator/services/signal").Signal.new(self.threads, self.isDeferred)
		if self.onConnect then
			self.onConnect()
		end
		return self.signal[method](self.signal, ...)
	end
end

function Lazy:fire(...)
	if self.signal then
		self.signal:fire(...)
	end
end

function Lazy:hasListeners()
	return self.signal ~= nil and #self.signal.listeners > 0
end

local signals = {}

--- `threads` is a simulated server's, or the result of `ownerless`.
function signals.new(threads, isDeferred)
	return setmetatable({ threads = threads, isDeferred = isDeferred }, Lazy)
end

--- Threads for a signal whose handlers belong to whoever fires it.
function signals.ownerless(task)
	return {
		task = task,
		owner = function() end,
		threadOf = function(_, work)
			return work
		end,
	}
end

return signals
