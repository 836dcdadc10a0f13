-- The process that runs a job on native Luau. `embedded.ts` is its twin.
local fs = require("@lune/fs")
local luau = require("@lune/luau")
local process = require("@lune/process")
local serde = require("@lune/serde")

local chunks = serde.decode("json", fs.readFile(process.args[1]))

local function compile(id)
	local chunk = chunks[id]
	-- As on a Roblox server, only a module that asks for it is compiled to machine code.
	local codegenEnabled = string.find(chunk.source, "^%-%-!native") ~= nil
	local succeeded, loaded = pcall(luau.load, chunk.source, { debugName = `={chunk.file}`, codegenEnabled = codegenEnabled })
	return if succeeded then loaded else tostring(loaded)
end

-- Lune's `coroutine.resume` turns a thread's error into text with a traceback. Roblox's gives the value itself.
local lastThrown

local function rememberingError(value, level)
	lastThrown = value
	error(value, if level == 0 then 0 else (level or 1) + 1)
end

local function restoreError(succeeded, ...)
	if succeeded then
		return true, ...
	end
	local text = string.match(..., "^runtime error: (.*)\nstack traceback:") or ...
	return false, if type(lastThrown) == "table" and string.find(text, "^table: ") then lastThrown else text
end

local faithfulCoroutine = table.clone(coroutine)
function faithfulCoroutine.resume(thread, ...)
	return restoreError(coroutine.resume(thread, ...))
end

compile("main")(compile, { coroutine = faithfulCoroutine, error = rememberingError })
