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
