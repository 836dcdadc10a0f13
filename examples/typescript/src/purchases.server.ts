import { edited } from "@rbxts/safe-datastore";
import { MarketplaceService } from "@rbxts/services";
import { players } from "./playerData";

const COINS_BY_PRODUCT = new Map([[123456, 500]]);

MarketplaceService.ProcessReceipt = players.receipts((data, receipt) => {
	const coins = COINS_BY_PRODUCT.get(receipt.ProductId);
	// Roblox presents an unknown product again later, when a newer server may know it.
	return coins === undefined ? undefined : edited(data, (draft) => (draft.coins += coins));
}).processReceipt;
