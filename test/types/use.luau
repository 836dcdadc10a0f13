-- Has to pass the Luau analyser. `tools/test/luauTypes.test.ts` defines `SafeDataStore` above it.
SafeDataStore.start({ timeout = 30, rateLimits = { StandardRead = { base = 60, perPlayer = 40 } } })
SafeDataStore.start({ rateLimits = SafeDataStore.planLimits({ servers = 10, players = 200 }).rateLimits })

local coins = SafeDataStore.getStore("Coins", {
	schema = function(value)
		return type(value) == "number"
	end,
}) :: SafeDataStore.Store<number>

local result = coins:update(1, function(old)
	return (old or 0) + 10
end, { userIds = { 1 }, priority = "high" })
if result.ok then
	print((result.value or 0) + 1)
elseif result.error.outcome == "unknown" then
	coins:resolve(result.error)
end

local top = SafeDataStore.getOrderedStore("Scores"):listSorted({ pageSize = 10 }):nextPage()
if top.ok then
	print(top.value[1].key, top.value[1].value + 1)
end

SafeDataStore.onEvent(function(event)
	if event.kind == "failed" then
		print(event.error.message)
	end
end)

local profiles = SafeDataStore.getProfiles("Players", { template = { coins = 0 } }) :: SafeDataStore.Profiles<{ coins: number }>
local loaded = profiles:load(1, { timeout = 10 })
if loaded.ok then
	loaded.value:update(function(data)
		return { coins = data.coins + 1 }
	end)
	print(loaded.value:get().coins + 1)
end

type Pet = { xp: number }
type Data = { coins: number, pets: { [string]: Pet } }

local petProfiles = SafeDataStore.getProfiles("Pets", {
	template = function(key: string)
		return { coins = 0, pets = {} }
	end,
	schema = {
		coins = function(value: unknown)
			return type(value) == "number"
		end,
	},
}) :: SafeDataStore.Profiles<Data>

local players = petProfiles:trackPlayers({
	onLoaded = function(player: Player, profile: SafeDataStore.Profile<Data>)
		profile:edit(function(data: Data)
			data.coins += 1
		end)
		profile:edit({ "pets", "rex" }, function(pet: Pet)
			pet.xp += 1
		end)
		local disconnect = profile:observe({ "coins" }, function(amount)
			print(player.Name, amount + 1)
		end)
		disconnect()
	end,
})

players:receipts(function(data, receipt)
	return SafeDataStore.edited(data, function(draft: Data)
		draft.coins += receipt.CurrencySpent
	end)
end)

local function swap(alice: SafeDataStore.Profile<Data>, bob: SafeDataStore.Profile<Data>): boolean
	return SafeDataStore.trade({ alice, bob }, function(a, b)
		a.pets, b.pets = b.pets, a.pets
	end).ok
end
print(swap)

coins:update(1, function(old)
	return (old or 0) + 1, { 1 }, { source = "shop" }
end)

local world: SafeDataStore.World = SafeDataStore.testing.createWorld({ seed = 2 })
local server = world:addServer({ studio = "teamCreate" })
server:failNext({ method = "UpdateAsync", fault = "lostReply" })
server:run(function()
	SafeDataStore.testing.connect(server).getStore("Coins"):increment(1)
end)
print(world:now() + server.counters.faults)
