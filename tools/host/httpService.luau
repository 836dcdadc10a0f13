local host = ...

local function json()
	return host.import("rootRealm").import("src/simulator/json")
end

return function(realm, random)
	local members = {}

	function members:JSONEncode(value)
		return json().encodeJson(value)
	end

	function members:JSONDecode(text)
		return json().decodeJson(text)
	end

	function members:GenerateGUID(wrapInCurlyBraces)
		local guid = host.import("rootRealm").import("src/simulator/time/random").randomUuid(function()
			return random:NextNumber()
		end)
		return if wrapInCurlyBraces == false then guid else `\{{guid}}`
	end

	return host.import("instances").create(realm, "HttpService", members)
end
