-- The program that runs the library's own specs, on no simulated server.
local host = ...

return function(realm, args)
	local TestEZ = realm.require(realm.find("ReplicatedStorage/node_modules/@rbxts/testez/src"))
	local root = realm.find("ReplicatedStorage/Project/test")
	local afterEach = host.import("scheduler").reportErrors
	if host.import("testez")(TestEZ, root, root:GetDescendants(), string.lower(args.filter), afterEach) == 0 then
		error(`No spec's name contains "{args.filter}".`, 0)
	end
end
