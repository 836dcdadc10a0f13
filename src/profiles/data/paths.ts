// The types of paths into a game's data. They stop at six levels, which keeps a recursive type from stalling the compiler.

type Leaf = string | number | boolean | buffer;

type Children<T> =
	T extends ReadonlyArray<infer V>
		? Record<number, V>
		: T extends ReadonlyMap<string, infer V>
			? Record<string, V>
			: T;

type Through<K, Child, End, Depth extends unknown[]> = Child extends Leaf
	? Child extends End
		? readonly [K]
		: never
	: readonly [K] | readonly [K, ...PathIn<Child, End, [...Depth, 1]>];

/** The names and positions that lead to a table within `T`, or to a leaf of type `End`. Positions count from 1. */
export type PathIn<T, End = never, Depth extends unknown[] = []> = Depth extends [1, 1, 1, 1, 1, 1]
	? never
	: { [K in keyof Children<T>]-?: Through<K, NonNullable<Children<T>[K]>, End, Depth> }[keyof Children<T>];

/** The paths that lead to anything within `T`. */
export type PathToAny<T> = PathIn<T, Leaf>;

/** What is at the end of a path. When the compiler compares two profiles' types it has no path, and gets `never`. */
export type ValueAt<T, P> = unknown extends P
	? never
	: P extends readonly [infer K, ...infer Rest]
		? ValueAt<NonNullable<Children<T>[K & keyof Children<T>]>, Rest>
		: T;

/** `undefined` if a step of the path is optional, or is into an array or a dictionary. */
export type MissingAt<T, P> = unknown extends P
	? never
	: P extends readonly [infer K, ...infer Rest]
		? Record<never, never> extends Pick<Children<T>, K & keyof Children<T>>
			? undefined
			: string extends keyof Children<T>
				? undefined
				: number extends keyof Children<T>
					? undefined
					: | (Children<T>[K & keyof Children<T>] & undefined)
						| MissingAt<NonNullable<Children<T>[K & keyof Children<T>]>, Rest>
		: never;
