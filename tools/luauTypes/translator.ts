import ts from "typescript";
import { Failure } from "../command";
import { ALWAYS_OPTIONAL, DEFINITIONS, REPLACEMENTS } from "./overrides";

const { TypeFlags, SymbolFlags } = ts;
/** Luau's `unknown` would have a game cast every value that it is handed. */
const PRIMITIVES: readonly (readonly [flags: ts.TypeFlags, luau: string])[] = [
	[TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never | TypeFlags.NonPrimitive | TypeFlags.IndexedAccess, "any"],
	[TypeFlags.Undefined | TypeFlags.Void, "nil"],
	[TypeFlags.Boolean, "boolean"],
	[TypeFlags.NumberLike, "number"],
	[TypeFlags.String | TypeFlags.TemplateLiteral, "string"],
];
const KEYWORDS = /^(and|do|else|elseif|end|for|function|if|in|local|nil|not|or|repeat|return|then|until|while)$/;

function keyOf(name: string): string {
	return /^[a-z_]\w*$/i.test(name) && !KEYWORDS.test(name) ? name : `[${JSON.stringify(name)}]`;
}

function isOurs(symbol: ts.Symbol): boolean {
	return symbol.declarations?.some((node) => !node.getSourceFile().isDeclarationFile) ?? false;
}

/** A union as it was written. Its `types` would have the members of each named union in it, without the name. */
function membersOf(type: ts.UnionType & { readonly origin?: ts.Type }): readonly ts.Type[] {
	return type.origin?.isUnion() ? type.origin.types : type.types;
}

/** What a type parameter extends. */
function boundOf({ symbol }: ts.Type): ts.TypeNode | undefined {
	const node = symbol.declarations![0]!;
	return ts.isTypeParameterDeclaration(node) ? node.constraint : undefined;
}

function isList(node: ts.TypeNode | undefined): boolean {
	return node !== undefined && ts.isArrayTypeNode(ts.isTypeOperatorNode(node) ? node.type : node);
}

function replacementOf(node: ts.TypeNode | undefined): string | undefined {
	return node && ts.isTypeReferenceNode(node) ? REPLACEMENTS[node.typeName.getText()] : undefined;
}

function union(options: readonly string[]): string {
	if (options.includes("any")) return "any";
	const hasBoth = options.includes("true") && options.includes("false");
	const merged = options.map((option) => (hasBoth && /^(true|false)$/.test(option) ? "boolean" : option));
	const rest = [...new Set(merged)].filter((option) => option !== "nil");
	const isOptional = options.includes("nil");
	if (rest.length === 0) return "nil";
	if (rest.length === 1 && (!isOptional || (rest[0]!.endsWith("?") && !rest[0]!.includes("->")))) return rest[0]!;
	const joined = rest.map((option) => (/^[(<].*->/.test(option) ? `(${option})` : option)).join(" | ");
	return isOptional ? `${rest.length > 1 ? `(${joined})` : joined}?` : joined;
}

/** Writes TypeScript types as Luau. Each named type that it meets goes to `nameOf`, whose caller declares it. */
export class Translator {
	/** The type parameters that Luau is told of. Any other is written as what it extends. */
	private readonly generics = new Set<ts.Type>();
	private defining = "A function of the module";

	constructor(
		private readonly checker: ts.TypeChecker,
		private readonly nameOf: (symbol: ts.Symbol) => string,
	) {}

	/** A named type's parameters. One that stands for a list of arguments has no place in Luau. */
	parametersOf(symbol: ts.Symbol): { readonly type: ts.Type; readonly isList: boolean }[] {
		const declaration = symbol.declarations![0] as ts.DeclarationWithTypeParameters;
		return ts.getEffectiveTypeParameterDeclarations(declaration).map((node) => ({
			type: this.checker.getTypeAtLocation(node),
			isList: isList(node.constraint),
		}));
	}

	/** What follows the `=` in the declaration of a named type. */
	definition(symbol: ts.Symbol): string {
		this.defining = symbol.name;
		const parameters = this.parametersOf(symbol).filter(({ isList }) => !isList);
		for (const { type } of parameters) this.generics.add(type);
		const type = this.checker.getDeclaredTypeOfSymbol(symbol);
		return DEFINITIONS[symbol.name] ?? REPLACEMENTS[symbol.name] ?? this.structure(type, true);
	}

	/** A table's field, below its comment. */
	field(name: string, symbol: ts.Symbol, luau: string): string {
		return `${this.comment(symbol, "\t")}\t${keyOf(name)}: ${luau},\n`;
	}

	comment(symbol: ts.Symbol, indent = ""): string {
		const text = ts.displayPartsToString(symbol.getDocumentationComment(this.checker));
		const inLuau = text.replace(/\bundefined\b/g, "nil").replace(/\bUndefined\b/g, "Nil");
		return text === "" ? "" : inLuau.replace(/^/gm, `${indent}--- `) + "\n";
	}

	translate(type: ts.Type): string {
		const isNamed =
			type.flags & TypeFlags.Object && type.symbol?.flags & (SymbolFlags.Interface | SymbolFlags.Class);
		const symbol = type.aliasSymbol ?? (isNamed ? type.symbol : undefined);
		if (symbol === undefined) return this.structure(type);
		const given = type.aliasSymbol ? (type.aliasTypeArguments ?? []) : this.argumentsOf(type);
		const replacement = REPLACEMENTS[symbol.name];
		if (replacement !== undefined) return replacement === "T" ? this.translate(given[0]!) : replacement;
		if (!isOurs(symbol)) return this.builtIn(type, symbol, given) ?? this.structure(type);

		const parameters = this.parametersOf(symbol);
		const hasList = parameters.some(({ isList }, index) => isList && this.argumentsOf(given[index]!).length > 0);
		if (hasList) return this.structure(type);
		const shown = parameters.flatMap(({ isList }, index) => (isList ? [] : this.translate(given[index]!)));
		return this.nameOf(symbol) + (shown.length > 0 ? `<${shown.join(", ")}>` : "");
	}

	private argumentsOf(type: ts.Type): readonly ts.Type[] {
		const isReference =
			type.flags & TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
		return isReference ? this.checker.getTypeArguments(type as ts.TypeReference) : [];
	}

	private builtIn(type: ts.Type, symbol: ts.Symbol, [first, second]: readonly ts.Type[]): string | undefined {
		const name = symbol.name.replace(/^Readonly(?=.)/, "");
		if (name === "Array") return `{ ${this.translate(first!)} }`;
		if (name === "Set") return `{ [${this.translate(first!)}]: boolean }`;
		if (name === "Map") return `{ [${this.translate(first!)}]: ${this.translate(second!)} }`;
		const home = symbol.declarations![0]!.getSourceFile().fileName;
		if (home.endsWith("/enums.d.ts")) return /\bEnum\.\w+/.exec(this.checker.getFullyQualifiedName(symbol))![0];
		// Any other alias is TypeScript's own, such as `Partial`.
		return type.aliasSymbol === undefined || name === "thread" || name === "buffer" ? name : undefined;
	}

	private structure(type: ts.Type, isDefinition = false): string {
		const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
		if (primitive !== undefined) return primitive[1];
		if (type.flags & (TypeFlags.StringLiteral | TypeFlags.BooleanLiteral)) return this.checker.typeToString(type);
		if (type.flags & TypeFlags.Substitution) return this.translate((type as ts.SubstitutionType).baseType);
		if (type.flags & TypeFlags.TypeParameter) return this.typeParameter(type);
		if (type.flags & TypeFlags.Conditional) {
			const { trueType, falseType } = (type as ts.ConditionalType).root.node;
			return union([trueType, falseType].flatMap((node) => this.options(this.checker.getTypeFromTypeNode(node))));
		}
		if (type.isUnion()) return union(this.options(type));
		if (type.isIntersection() && type.types.some((part) => !(part.flags & TypeFlags.Object))) {
			// As `T & undefined` or `T & {}`, which only narrow their first part.
			return this.translate(type.types[0]!);
		}
		if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) {
			throw new Failure(
				`${this.defining} uses ${this.checker.typeToString(type)}, and Luau has nothing like it. Give that type a name, and a line in tools/luauTypes/overrides.ts.`,
			);
		}
		if (this.checker.isTupleType(type))
			return `{ ${union(this.argumentsOf(type).map((item) => this.translate(item)))} }`;
		if (this.checker.isArrayType(type)) return `{ ${this.translate(this.argumentsOf(type)[0]!)} }`;
		return type.getCallSignatures().length > 0 ? this.callable(type) : this.table(type, isDefinition);
	}

	private options(type: ts.Type): string[] {
		return (type.isUnion() ? membersOf(type) : [type]).map((member) => this.translate(member));
	}

	private typeParameter(type: ts.Type): string {
		if (this.generics.has(type)) return type.symbol.name;
		const bound = boundOf(type);
		return replacementOf(bound) ?? (bound ? this.translate(this.checker.getTypeFromTypeNode(bound)) : "any");
	}

	private table(type: ts.Type, isDefinition: boolean): string {
		const isHidden = ({ valueDeclaration }: ts.Symbol) =>
			valueDeclaration &&
			ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
		const fields = type
			.getProperties()
			.filter((property) => !isHidden(property))
			.map((property) => {
				const own = this.checker.getTypeOfSymbol(property);
				// roblox-ts calls a method with a colon, and a function in a field with a dot.
				const self = property.flags & SymbolFlags.Method && (isDefinition ? this.translate(type) : "any");
				const luau = self ? this.callable(own, self) : this.translate(own);
				return [property, ALWAYS_OPTIONAL.includes(luau) ? `${luau}?` : luau] as const;
			});
		const indexers = this.checker
			.getIndexInfosOfType(type)
			.map((index) => `[${this.translate(index.keyType)}]: ${this.translate(index.type)}`);
		if (!isDefinition) {
			return `{ ${[...fields.map(([{ name }, luau]) => `${keyOf(name)}: ${luau}`), ...indexers].join(", ")} }`;
		}
		const lines = fields.map(([property, luau]) => this.field(property.name, property, luau));
		return `{\n${lines.join("")}${indexers.map((indexer) => `\t${indexer},\n`).join("")}}`;
	}

	private callable(type: ts.Type, self?: string): string {
		const present = this.checker.getNonNullableType(type);
		const overloads = present.getCallSignatures().map((signature) => this.signature(signature, self));
		const luau = overloads.length === 1 ? overloads[0]! : overloads.map((overload) => `(${overload})`).join(" & ");
		return present === type ? luau : `(${luau})?`;
	}

	private signature(signature: ts.Signature, self?: string): string {
		const types = signature.parameters.map((parameter) => this.checker.getTypeOfSymbol(parameter));
		// A Luau call names no type argument, so one is of use only if it is the type of an argument or of its items.
		const isInferred = (generic: ts.Type) =>
			types.some(
				(type) => type === generic || (this.checker.isArrayType(type) && this.argumentsOf(type)[0] === generic),
			);
		const generics = (signature.typeParameters ?? []).filter(
			(generic) => isInferred(generic) && !isList(boundOf(generic)) && !replacementOf(boundOf(generic)),
		);
		for (const generic of generics) this.generics.add(generic);

		const parameters = signature.parameters.flatMap((parameter, index) => this.parameter(parameter, types[index]!));
		const prefix = generics.length > 0 ? `<${generics.map(({ symbol }) => symbol.name).join(", ")}>` : "";
		const list = [...(self === undefined ? [] : [`self: ${self}`]), ...parameters].join(", ");
		return `${prefix}(${list}) -> ${this.results(signature.getReturnType())}`;
	}

	private parameter(parameter: ts.Symbol, type: ts.Type): string[] {
		const node = parameter.valueDeclaration as ts.ParameterDeclaration;
		if (node.dotDotDotToken === undefined) {
			const luau = DEFINITIONS[`${this.defining}.${parameter.name}`] ?? this.translate(type);
			const name = ts.isIdentifier(node.name) && !KEYWORDS.test(parameter.name) ? `${parameter.name}: ` : "";
			const isOptional = this.checker.isOptionalParameter(node) && !luau.endsWith("?");
			return [name + (isOptional ? union([luau, "nil"]) : luau)];
		}
		if (this.checker.isTupleType(type)) return this.argumentsOf(type).map((item) => this.translate(item));
		if (this.checker.isArrayType(type)) return [`...${this.translate(this.argumentsOf(type)[0]!)}`];
		// A named type's list of further arguments is empty unless it is given, and a function's takes anything.
		const owner = type.getSymbol()?.declarations?.[0]?.parent;
		return type.isTypeParameter() && ts.isTypeAliasDeclaration(owner!) ? [] : ["...any"];
	}

	private results(type: ts.Type): string {
		if (type.flags & TypeFlags.Void) return "()";
		if (type.aliasSymbol?.name === "LuaTuple") return "...any";
		const luau = this.translate(type);
		// A callback whose result is ignored may return nothing.
		return luau === "any" ? "...any" : luau;
	}
}
