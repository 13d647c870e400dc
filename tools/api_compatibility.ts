/**
 * Finds what would break a program that was written against earlier declarations.
 *
 * TypeScript's own assignability is not the answer: it passes a removed option and a narrowed
 * method, and fails every class and every new error code. So the two APIs are walked side by side,
 * keeping track of who makes each value.
 */

import ts from "npm:typescript@5.9.3";

/** Whether the library hands a value to the program, or the program hands it to the library. */
type Flow = "out" | "in";
type Breaks = readonly string[];

const OPPOSITE = { out: "in", in: "out" } as const;
const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  lib: ["lib.esnext.d.ts", "lib.webworker.d.ts"],
  types: [],
};
const FILES = ["/released.d.ts", "/current.d.ts"];
const standardLibrary = new Map<string, ts.SourceFile | undefined>();

/** A name without the suffix that distinguishes equal names, or unique symbols. */
function nameOf(symbol: ts.Symbol | undefined): string | undefined {
  return symbol?.name.replace(/\$\d+$|@\d+$/, "");
}

function isOwn(symbol: ts.Symbol | undefined): boolean {
  return symbol?.declarations?.some((node) => FILES.includes(node.getSourceFile().fileName)) ??
    false;
}

/** Whether a type is made of members that the library declares. */
function isStructure(type: ts.Type): boolean {
  if (type.isIntersection()) return true;
  if (!(type.flags & ts.TypeFlags.Object)) return false;
  return isOwn(type.symbol) || ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) !== 0;
}

function isOptional(member: ts.Symbol): boolean {
  return (member.flags & ts.SymbolFlags.Optional) !== 0;
}

function isWritable(member: ts.Symbol): boolean {
  if (member.flags & ts.SymbolFlags.Accessor) {
    return (member.flags & ts.SymbolFlags.SetAccessor) !== 0;
  }
  return !member.declarations?.some((node) =>
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly
  );
}

function isExportedAsValue(alias: ts.Symbol): boolean {
  return !alias.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration);
}

/** The kind of a union's member, for the unions that may gain members. */
function caseKind(type: ts.Type): "text" | "number" | "object" | undefined {
  if (type.flags & (ts.TypeFlags.StringLiteral | ts.TypeFlags.TemplateLiteral)) return "text";
  if (type.isNumberLiteral()) return "number";
  return isStructure(type) ? "object" : undefined;
}

function fewest(attempts: readonly Breaks[]): Breaks {
  return attempts.reduce((best, next) => next.length < best.length ? next : best);
}

class Comparison {
  /** The ways in which each released type has been seen to flow. */
  readonly flows = new Map<ts.Type, Set<Flow>>();
  readonly #verdicts = new Map<ts.Type, Map<ts.Type, Partial<Record<Flow, Breaks>>>>();
  readonly #checker: ts.TypeChecker;
  readonly #current: ts.SourceFile;
  readonly #releasedFlows: ReadonlyMap<ts.Type, ReadonlySet<Flow>>;

  constructor(
    checker: ts.TypeChecker,
    current: ts.SourceFile,
    releasedFlows: ReadonlyMap<ts.Type, ReadonlySet<Flow>> = new Map(),
  ) {
    this.#checker = checker;
    this.#current = current;
    this.#releasedFlows = releasedFlows;
  }

  /** Compares the exports of two modules or namespaces. */
  exports(before: ts.Symbol, after: ts.Symbol, prefix = ""): Breaks {
    const checker = this.#checker;
    const resolve = (symbol: ts.Symbol): ts.Symbol =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return checker.getExportsOfModule(before).flatMap((alias) => {
      const where = prefix + alias.name;
      const kept = checker.tryGetMemberInModuleExports(alias.name, after);
      if (!kept) return [`${where} is gone`];
      const was = resolve(alias);
      const is = resolve(kept);
      if (was.flags & ts.SymbolFlags.Module) return this.exports(was, is, `${where}.`);
      const breaks: string[] = [];
      if (was.flags & ts.SymbolFlags.Value && isExportedAsValue(alias)) {
        if (!isExportedAsValue(kept)) return [`${where} is now only a type`];
        const type = checker.getTypeOfSymbol(was);
        breaks.push(...this.#types(type, checker.getTypeOfSymbol(is), "out", alias.name));
      }
      if (was.flags & ts.SymbolFlags.Type) {
        if (!(is.flags & ts.SymbolFlags.Type)) return [`${where} is no longer a type`];
        const type = checker.getDeclaredTypeOfSymbol(was);
        const flows = this.#releasedFlows.size === 0 ? [] : this.#releasedFlows.get(type);
        for (const flow of flows ?? ["out"] as const) {
          breaks.push(...this.#types(type, checker.getDeclaredTypeOfSymbol(is), flow, alias.name));
        }
      }
      return breaks;
    });
  }

  #types(before: ts.Type, after: ts.Type, flow: Flow, where: string): Breaks {
    this.flows.set(before, (this.flows.get(before) ?? new Set()).add(flow));
    // Primitives are shared by all members, each of which needs a report of its own.
    if (!isStructure(before)) return this.#compare(before, after, flow, where);
    const byType = this.#verdicts.get(before) ?? new Map();
    const verdicts = byType.get(after) ?? {};
    this.#verdicts.set(before, byType.set(after, verdicts));
    if (!verdicts[flow]) {
      // A type that refers to itself is judged by the rest of it.
      verdicts[flow] = [];
      verdicts[flow] = this.#compare(before, after, flow, where);
    }
    return verdicts[flow];
  }

  #compare(before: ts.Type, after: ts.Type, flow: Flow, where: string): Breaks {
    const checker = this.#checker;
    const changed =
      (): Breaks => [`${where} was ${this.#text(before)} and is ${this.#text(after)}`];
    const [given, expected] = flow === "out" ? [after, before] : [before, after];
    if (expected.flags & (ts.TypeFlags.Unknown | ts.TypeFlags.Void)) return [];
    if (before.isUnion() || after.isUnion()) {
      return this.#unions(before, after, flow, where, changed);
    }
    if (flow === "in" && this.#onlyLibraryMakes(before)) {
      return this.#stillAccepts(after, before) ? [] : changed();
    }
    if (isStructure(before) && isStructure(after)) {
      const owner = isOwn(before.symbol) && before.isClassOrInterface();
      return this.#structures(before, after, flow, owner ? nameOf(before.symbol)! : where);
    }
    if (before.isTypeParameter() && after.isTypeParameter()) {
      return this.#typeParameters(before, after, where);
    }
    const widensArray = given.symbol?.name === "Array" && expected.symbol?.name === "ReadonlyArray";
    if (widensArray || (before.symbol && before.symbol === after.symbol)) {
      const typeArguments = checker.getTypeArguments(after as ts.TypeReference);
      return checker.getTypeArguments(before as ts.TypeReference)
        .slice(0, (before as ts.TypeReference).target?.typeParameters?.length)
        .flatMap((type, i) => this.#types(type, typeArguments[i], flow, where));
    }
    // Computed types, and Deno's own, which are unknown here, must read the same.
    if ((before.flags | after.flags) & (ts.TypeFlags.Any | ts.TypeFlags.Instantiable)) {
      if (this.#text(before) === this.#text(after)) return [];
      if ((before.flags | after.flags) & ts.TypeFlags.Any) return changed();
    }
    return checker.isTypeAssignableTo(given, expected) ? [] : changed();
  }

  #text(type: ts.Type): string {
    const text = this.#checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
    const isComputed = type.flags & ts.TypeFlags.Conditional;
    const rule = isComputed ? ` = ${(type as ts.ConditionalType).root.node.getText()}` : "";
    return (text + rule).replace(/\$\d+/g, "").replace(/\s+/g, " ");
  }

  /** Classes, and the objects with methods that the library returns: no program implements them. */
  #onlyLibraryMakes(type: ts.Type): boolean {
    if (!isOwn(type.symbol)) return false;
    if (type.symbol.flags & ts.SymbolFlags.Class) return true;
    return this.#releasedFlows.get(type)?.has("out") === true &&
      type.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Method);
  }

  /** Whether a parameter takes today's version of one of the library's own objects. */
  #stillAccepts(parameter: ts.Type, released: ts.Type): boolean {
    const name = nameOf(released.symbol);
    return nameOf(parameter.symbol) === name ||
      this.#checker.getSymbolsInScope(this.#current, ts.SymbolFlags.Type).some((symbol) =>
        nameOf(symbol) === name &&
        this.#checker.isTypeAssignableTo(this.#checker.getDeclaredTypeOfSymbol(symbol), parameter)
      );
  }

  #typeParameters(before: ts.Type, after: ts.Type, where: string): Breaks {
    const unknown = this.#checker.getUnknownType();
    const bound = after.getConstraint() ?? unknown;
    return this.#types(before.getConstraint() ?? unknown, bound, "in", where);
  }

  /** Lists of codes, modes and events may grow. A result may not become, say, `undefined`. */
  #unions(
    before: ts.Type,
    after: ts.Type,
    flow: Flow,
    where: string,
    changed: () => Breaks,
  ): Breaks {
    const olds = before.isUnion() ? before.types : [before];
    const news = after.isUnion() ? after.types : [after];
    const breaksOf = (old: ts.Type): Breaks => {
      const name = nameOf(old.symbol);
      const namesakes = news.filter((type) => name && nameOf(type.symbol) === name);
      const attempts = (namesakes.length > 0 ? namesakes : news)
        .map((type) => this.#types(old, type, flow, where));
      const breaks = fewest(attempts);
      if (breaks.length === 0 || namesakes.length > 0) return breaks;
      return [`${where} has lost ${this.#text(old)}`];
    };
    if (flow === "in") return olds.flatMap(breaksOf);
    const lost = olds.filter(caseKind).flatMap(breaksOf);
    if (lost.length > 0) return lost;
    const isForeseen = (type: ts.Type): boolean =>
      olds.filter((old) => caseKind(old) && caseKind(old) === caseKind(type)).length > 1 ||
      olds.some((old) => this.#types(old, type, flow, where).length === 0);
    return news.every(isForeseen) ? [] : changed();
  }

  #structures(before: ts.Type, after: ts.Type, flow: Flow, where: string): Breaks {
    const checker = this.#checker;
    const membersOf = (type: ts.Type): Map<string | undefined, ts.Symbol> =>
      new Map(type.getProperties().map((member) => [nameOf(member), member]));
    const olds = membersOf(before);
    const news = membersOf(after);
    const breaks = [...olds].flatMap(([name, old]) => {
      const kept = news.get(name);
      if (!kept) return [`${where}.${name} is gone`];
      const isInherited = old.declarations && !isOwn(old) &&
        old.declarations[0] === kept.declarations?.[0];
      return isInherited ? [] : this.#members(old, kept, flow, `${where}.${name}`);
    });
    for (const [name, member] of flow === "in" ? news : []) {
      const old = olds.get(name);
      if (!isOptional(member) && (!old || isOptional(old))) {
        breaks.push(`${where}.${name} is now required`);
      }
    }
    for (const { keyType, type } of checker.getIndexInfosOfType(before)) {
      const kept = checker.getIndexInfosOfType(after).find((info) => info.keyType === keyType);
      if (kept) breaks.push(...this.#types(type, kept.type, flow, `${where}[key]`));
      else breaks.push(`${where}[key] is gone`);
    }
    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
      const overloads = this.#signaturesOf(after, kind);
      for (const old of this.#signaturesOf(before, kind)) {
        if (overloads.length === 0) breaks.push(`${where} can no longer be called`);
        else breaks.push(...fewest(overloads.map((is) => this.#signatures(old, is, flow, where))));
      }
    }
    return breaks;
  }

  #signaturesOf(type: ts.Type, kind: ts.SignatureKind): ts.Signature[] {
    const { NonPublicAccessibilityModifier: hidden } = ts.ModifierFlags;
    return this.#checker.getSignaturesOfType(type, kind).filter(({ declaration }) =>
      !declaration || !(ts.getCombinedModifierFlags(declaration as ts.Declaration) & hidden)
    );
  }

  #members(before: ts.Symbol, after: ts.Symbol, flow: Flow, where: string): Breaks {
    const checker = this.#checker;
    const read = (member: ts.Symbol): ts.Type => checker.getTypeOfSymbol(member);
    const written = (member: ts.Symbol): ts.Type => {
      const setter = member.declarations?.find(ts.isSetAccessor);
      return setter ? checker.getTypeAtLocation(setter.parameters[0]) : read(member);
    };
    // A member that became required is reported as that, by its owner.
    if (flow === "in" && isOptional(before) && !isOptional(after)) return [];
    const breaks = this.#types(read(before), read(after), flow, where);
    const isField = before.declarations && read(before).getCallSignatures().length === 0;
    if (flow === "in" || !isField || !isWritable(before)) return breaks;
    if (!isWritable(after)) return [...breaks, `${where} is now read-only`];
    return [...breaks, ...this.#types(written(before), written(after), "in", where)];
  }

  #signatures(before: ts.Signature, after: ts.Signature, flow: Flow, where: string): Breaks {
    const checker = this.#checker;
    const declarationOf = (symbol: ts.Symbol) => symbol.valueDeclaration as ts.ParameterDeclaration;
    const isRest = (symbol: ts.Symbol): boolean => !!declarationOf(symbol).dotDotDotToken;
    const required = ({ parameters }: ts.Signature): number =>
      parameters.filter((p) => !isRest(p) && !declarationOf(p).questionToken).length;
    if (flow === "out" && required(after) > required(before)) {
      return [`${where} needs more arguments`];
    }
    const breaks = before.parameters.flatMap(({ name }, i) => {
      const last = after.parameters.at(-1);
      if (i >= after.parameters.length && !(last && isRest(last))) {
        return [`${where} has lost its parameter ${name}`];
      }
      const old = before.getTypeParameterAtPosition(i);
      const kept = after.getTypeParameterAtPosition(i);
      return this.#types(old, kept, OPPOSITE[flow], `${where}(${name})`);
    });
    const result = checker.getReturnTypeOfSignature(before);
    return [...breaks, ...this.#types(result, after.getReturnType(), flow, `${where}()`)];
  }
}

/** Says what `current` no longer promises of `released`. Both come from `declareApi`. */
export function findBreaks(released: string, current: string): string[] {
  const host = ts.createCompilerHost(OPTIONS);
  const { getSourceFile } = host;
  host.getSourceFile = (path, target) => {
    const text = [released, current][FILES.indexOf(path)];
    if (text !== undefined) return ts.createSourceFile(path, text, target, true);
    if (!standardLibrary.has(path)) standardLibrary.set(path, getSourceFile(path, target));
    return standardLibrary.get(path);
  };
  const program = ts.createProgram(FILES, OPTIONS, host);
  const checker = program.getTypeChecker();
  const [before, after] = FILES.map((path) => program.getSourceFile(path)!);
  const compare = (file: ts.SourceFile, comparison: Comparison): Breaks =>
    comparison.exports(checker.getSymbolAtLocation(before)!, checker.getSymbolAtLocation(file)!);

  // Walking the release beside itself shows which types it returns and which it accepts.
  const survey = new Comparison(checker, before);
  compare(before, survey);
  return [...new Set(compare(after, new Comparison(checker, after, survey.flows)))];
}
