-- Messages to the Node.js process, one a line. `tools/vm/run.ts` reads them.
local output = {}

local function escape(character)
	return string.format("%%%02X", string.byte(character))
end

function output.send(kind, text)
	text = text or ""
	if not utf8.len(text) then
		text = string.gsub(text, "[\128-\255]", "?")
	end
	print(`@host {kind} {(string.gsub(text, "[%c%%]", escape))}`)
end

--- Reports a list of what spawned threads threw, and empties it.
function output.threadErrors(errors)
	for _, problem in errors do
		output.send("error", `A spawned thread failed: {problem}`)
	end
	table.clear(errors)
end

--- A handler for `xpcall`.
function output.traceback(problem)
	return debug.traceback(tostring(problem), 2)
end

--- The line that `print` makes of its arguments.
function output.join(...)
	local parts = {}
	for index = 1, select("#", ...) do
		parts[index] = tostring((select(index, ...)))
	end
	return table.concat(parts, " ")
end

return output
