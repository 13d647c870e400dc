/** Describes a library's public API as text, and finds what a later description no longer promises. */

import { dirname, join, relative } from "node:path";
import ts from "npm:typescript@5.9.3";

/** Lines under headings: an entry point's names, or a declaration's members. */
type Listing = ReadonlyMap<string, readonly string[]>;

const INDENT = "  ";
const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  allowImportingTsExtensions: true,
  noLib: true,
  types: [],
};
/** How a function takes a parameter apart is no concern of its callers. */
const DESTRUCTURED_PARAMETER = /(?<=\(|, )\{ [\w:,. ]+ \}(?=\??:)/g;
const printer = ts.createPrinter({ removeComments: true });

/** A program of the files' declarations, which have no bodies and no private members' types. */
function declarationsOf(files: readonly string[]): ts.Program {
  const host = ts.createCompilerHost(OPTIONS);
  host.getSourceFile = (fileName, target) => {
    const { outputText } = ts.transpileDeclaration(Deno.readTextFileSync(fileName), { fileName });
    return ts.createSourceFile(fileName, outputText, target, true);
  };
  host.resolveModuleNameLiterals = (specifiers, importer) =>
    specifiers.map(({ text }) => ({
      resolvedModule: /^\..*\.ts$/.test(text)
        ? { resolvedFileName: join(dirname(importer), text), extension: ts.Extension.Ts }
        : undefined,
    }));
  return ts.createProgram(files, OPTIONS, host);
}

function textOf(node: ts.Node): string {
  return printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, " ").replace(/^(export )?(declare )?|;$/g, "")
    .replace(DESTRUCTURED_PARAMETER, "options");
}

function isPrivate(member: ts.ClassElement | ts.TypeElement): boolean {
  return (member.name !== undefined && ts.isPrivateIdentifier(member.name)) ||
    (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private) !== 0;
}

/** A heading, and the parts that can be added to without changing it. */
function describe(node: ts.Declaration): [heading: string, parts: string[]] {
  const before = (separator: string, parts: readonly ts.Node[]): string => {
    const text = textOf(node);
    const first = parts.length > 0 ? text.indexOf(`${separator} ${textOf(parts[0])}`) : -1;
    return text.slice(0, first < 0 ? text.lastIndexOf(separator) : first).trimEnd();
  };
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
    const members = [...node.members];
    return [before("{", members), members.filter((member) => !isPrivate(member)).map(textOf)];
  }
  if (ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type)) {
    return [before("=", node.type.types), node.type.types.map((type) => `| ${textOf(type)}`)];
  }
  if (!ts.isVariableDeclaration(node)) return [textOf(node), []];
  if (!node.type || !ts.isTypeLiteralNode(node.type)) return [`const ${textOf(node)}`, []];
  return [`const ${textOf(node.name)}`, node.type.members.map(textOf)];
}

/** Lists each entry point's names, then the declaration of each name and of all that it reaches. */
export function listApi(root: string, entryPoints: Readonly<Record<string, string>>): Listing {
  const program = declarationsOf(Object.values(entryPoints).map((path) => join(root, path)));
  const checker = program.getTypeChecker();
  const reached = new Set<ts.Declaration>();
  const reach = (symbol: ts.Symbol): ts.Symbol => {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const node of target.declarations ?? []) {
      const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
      if (statement.parent && ts.isSourceFile(statement.parent)) reached.add(node);
    }
    return target;
  };
  const visit = (node: ts.Node): void => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) reach(symbol);
    ts.forEachChild(node, visit);
  };
  /** A module's exports, and those of the modules that it exports as namespaces. */
  const namesIn = (module: ts.Symbol, prefix = ""): string[] =>
    checker.getExportsOfModule(module).flatMap((symbol) => {
      const target = reach(symbol), name = prefix + symbol.name;
      const isValue = target.flags & ts.SymbolFlags.Value &&
        !symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration);
      const members = target.flags & ts.SymbolFlags.Module ? namesIn(target, `${name}.`) : [];
      return [isValue ? name : `type ${name}`, ...members];
    });

  const listing = new Map<string, string[]>();
  for (const [name, path] of Object.entries(entryPoints)) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, path))!)!;
    listing.set(`entry point "${name}"`, namesIn(module).sort());
  }
  for (const node of reached) visit(node);

  // The top folder tells namesakes apart, and still lets a declaration move between files.
  const layerOf = (node: ts.Node): string =>
    relative(root, node.getSourceFile().fileName).split(/[\\/]/)[0];
  const nameOf = (node: ts.Declaration): string =>
    `${layerOf(node)} ${ts.getNameOfDeclaration(node)?.getText()}`;
  for (const node of [...reached].sort((a, b) => nameOf(a).localeCompare(nameOf(b), "en"))) {
    const [heading, parts] = describe(node);
    const key = `${layerOf(node)}: ${heading}`;
    listing.set(key, [...listing.get(key) ?? [], ...parts]);
  }
  return listing;
}

/** The listing as it is kept on disk. */
export function formatListing(listing: Listing): string {
  return [...listing].map(([heading, lines]) => [heading, ...lines].join(`\n${INDENT}`))
    .join("\n\n") + "\n";
}

/** The reverse of {@link formatListing}, whichever line endings the checkout has. */
export function parseListing(text: string): Listing {
  return new Map(
    text.trim().split(/\r?\n(?=\S)/).map((block) => {
      const [heading, ...lines] = block.trim().split(/\r?\n/).map((line) => line.trim());
      return [heading, lines];
    }),
  );
}

/** What `promised` has and `actual` lacks. Since a line is a whole signature, a change counts. */
export function missingFrom(actual: Listing, promised: Listing): string[] {
  return [...promised].flatMap(([heading, lines]) => {
    const kept = actual.get(heading);
    if (!kept) return [heading];
    return lines.filter((line) => !kept.includes(line)).map((line) => `${heading} > ${line}`);
  });
}
