/** A value whose tables are all frozen. */
export type Frozen<T> = T extends buffer
	? T
	: T extends ReadonlyMap<infer K, infer V>
		? ReadonlyMap<K, Frozen<V>>
		: T extends ReadonlySet<infer V>
			? ReadonlySet<V>
			: T extends ReadonlyArray<infer V>
				? ReadonlyArray<Frozen<V>>
				: T extends object
					? { readonly [K in keyof T]: Frozen<T[K]> }
					: T;

/** A mutable copy of a frozen value. */
export type Thawed<T> = T extends buffer
	? T
	: T extends ReadonlyMap<infer K, infer V>
		? Map<K, Thawed<V>>
		: T extends ReadonlySet<infer V>
			? Set<V>
			: T extends ReadonlyArray<infer V>
				? Array<Thawed<V>>
				: T extends object
					? { -readonly [K in keyof T]: Thawed<T[K]> }
					: T;
