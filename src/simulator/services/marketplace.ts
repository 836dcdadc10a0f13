import { enumName } from "../dataStores/checks";
import { ClientParts } from "../dataStores/client";
import { chance, RandomSource, randomUuid } from "../time/random";
import { enumItem } from "./enumItem";
import { Connection } from "./signal";

const RECEIPT_TYPES = ["DeveloperProduct", "RobuxTransferSender", "RobuxTransferReceiver"];
const CATCH_ALL = "all";

/** The purchases that no server has granted yet. */
export class Ledger {
	private readonly unresolved = new Map<number, ReceiptInfo[]>();

	constructor(private readonly random: RandomSource) {}

	open(userId: number, productId: number, price: number): ReceiptInfo {
		const receipt = {
			PurchaseId: randomUuid(this.random),
			PlayerId: userId,
			ProductId: productId,
			PlaceIdWherePurchased: 1,
			CurrencySpent: price,
			CurrencyType: enumItem("CurrencyType", "Robux") as Enum.CurrencyType,
		};
		// Roblox presents them in no fixed order.
		const receipts = this.of(userId);
		receipts.insert(math.floor(this.random() * (receipts.size() + 1)), receipt);
		this.unresolved.set(userId, receipts);
		return table.clone(receipt);
	}

	of(userId: number): ReceiptInfo[] {
		return (this.unresolved.get(userId) ?? []).map((receipt) => table.clone(receipt));
	}

	resolve({ PlayerId, PurchaseId }: ReceiptInfo): void {
		const rest = this.of(PlayerId).filter((receipt) => receipt.PurchaseId !== PurchaseId);
		if (rest.isEmpty()) this.unresolved.delete(PlayerId);
		else this.unresolved.set(PlayerId, rest);
	}
}

type Handler = (receipt: ReceiptInfo) => EnumItem | undefined;

/** Imitates the receipt members of `MarketplaceService`, for developer products. */
export class Marketplace {
	readonly ClassName = "MarketplaceService";
	ProcessReceipt?: Handler;
	private readonly handlers = new Map<number | typeof CATCH_ALL, Handler>();

	constructor(
		private readonly parts: ClientParts,
		private readonly ledger: Ledger,
	) {}

	BindReceiptHandler(receiptType: unknown, handler: Handler, productIds: readonly number[] = []): Connection {
		if (enumName(receiptType, RECEIPT_TYPES) !== "DeveloperProduct") return new Connection(() => {});
		const slots: readonly (number | typeof CATCH_ALL)[] = productIds.isEmpty() ? [CATCH_ALL] : [...productIds];
		if (slots.some((slot) => this.handlers.has(slot)))
			error("A receipt handler is already bound to this product", 0);
		for (const slot of slots) this.handlers.set(slot, handler);
		return new Connection(() => {
			for (const slot of slots) this.handlers.delete(slot);
		});
	}

	present(userId: number): void {
		for (const receipt of this.ledger.of(userId)) this.parts.task.spawn(() => this.process(receipt));
	}

	private process(receipt: ReceiptInfo): void {
		const { conditions, random, timeline } = this.parts;
		const bound = this.handlers.get(receipt.ProductId) ?? this.handlers.get(CATCH_ALL);
		const handler = bound ?? this.ProcessReceipt;
		// With no handler, Roblox acknowledges the purchase by itself, and the player gets nothing.
		if (handler === undefined) return this.ledger.resolve(receipt);
		const decision = handler(table.clone(receipt));
		if (decision?.Name !== (bound !== undefined ? "Processed" : "PurchaseGranted")) return;
		if (timeline.isAlive() && !chance(random, conditions.getFaults().forgottenGrants)) this.ledger.resolve(receipt);
	}
}
