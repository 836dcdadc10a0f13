-- For the two plain purses: five tries for each request, and a shutdown that waits for those under way.
local underWay = 0

game:BindToClose(function()
	repeat
		task.wait()
	until underWay == 0
end)

return function(request, ...)
	underWay += 1
	local succeeded, value = pcall(request, ...)
	for retry = 1, 4 do
		if succeeded then
			break
		end
		task.wait(2 ^ (retry - 1))
		succeeded, value = pcall(request, ...)
	end
	underWay -= 1
	return succeeded, value
end
