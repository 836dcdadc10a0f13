-- The program behind `tools/vm/runEntry.ts`.
local host = ...

return function(realm, args)
	-- Now, so that no benchmark measures the compiler.
	for _, item in host.job.tree do
		if item.chunk then
			host.compileOnce(item.chunk.id)
		end
	end
	return realm.import(args.entry).main(args.input)
end
