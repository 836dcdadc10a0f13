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
		local guid = string.gsub("xxxxxxxx-xxxx-4xxx-Axxx-xxxxxxxxxxxx", "x", function()
			return string.format("%X", random:NextInteger(0, 15))
		end)
		return if wrapInCurlyBraces == false then guid else `\{{guid}}`
	end

	return host.import("instances").create(realm, "HttpService", members)
end
