/** Gathers a library's public API into one file of TypeScript declarations. */

import { dirname, join, relative } from "node:path";
import ts from "npm:typescript@5.9.3";

/** The exports of an entry point, or of a module that is exported as a namespace. */
type Exports = readonly { name: string; target: ts.Symbol; typeOnly: boolean }[];

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  allowImportingTsExtensions: true,
  noLib: true,
  types: [],
};

/** A program of the files' declarations, which have no bodies and no comments. */
function programOf(files: readonly string[]): ts.Program {
  const host = ts.createCompilerHost(OPTIONS);
  const compilerOptions = { removeComments: true, newLine: ts.NewLineKind.LineFeed };
  host.getSourceFile = (fileName, target) => {
    const source = Deno.readTextFileSync(fileName);
    const { outputText } = ts.transpileDeclaration(source, { fileName, compilerOptions });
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

function isTopLevel(node: ts.Declaration): boolean {
  const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  return ts.isSourceFile(node) || ts.isSourceFile(statement.parent);
}

function isPrivateMember(node: ts.Node): boolean {
  if (!ts.isClassElement(node) || !node.name) return false;
  return ts.isPrivateIdentifier(node.name) ||
    (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) !== 0;
}

/** Follows what the entry points export to every declaration that a user can reach. */
class Gatherer {
  /** Each symbol reached, with its name in the gathered file. */
  readonly #names = new Map<ts.Symbol, string>();
  readonly #checker: ts.TypeChecker;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  /** The entry points as namespaces, then all that they reach, in order of name. */
  gather(root: string, entryPoints: ReadonlyMap<string, ts.Symbol>): string {
    const modules = [...entryPoints].map(([name, module]) =>
      [name, this.#exports(module)] as const
    );
    for (const symbol of this.#names.keys()) this.#declare(symbol);
    this.#tellNamesakesApart(root);
    const declarations = [...this.#names].sort(([, a], [, b]) => a.localeCompare(b, "en"));
    return [
      ...modules.map(([name, exports]) => `export ${this.#namespace(name, exports)}`),
      ...declarations.map(([symbol]) => this.#declare(symbol)),
      "export {};\n",
    ].join("\n\n");
  }

  /** The top-level declaration that a symbol stands for, if it is one of the library's. */
  #reach(symbol: ts.Symbol | undefined): ts.Symbol | undefined {
    if (!symbol) return undefined;
    const isAlias = symbol.flags & ts.SymbolFlags.Alias;
    const target = isAlias ? this.#checker.getAliasedSymbol(symbol) : symbol;
    if (!target.declarations?.some(isTopLevel)) return undefined;
    const isModule = target.declarations.some(ts.isSourceFile);
    if (!this.#names.has(target)) this.#names.set(target, isModule ? symbol.name : target.name);
    return target;
  }

  #exports(module: ts.Symbol): Exports {
    return this.#checker.getExportsOfModule(module).map((symbol) => {
      const target = this.#reach(symbol);
      if (!target) throw new Error(`Cannot find the declaration of the export ${symbol.name}.`);
      const typeOnly = !(target.flags & ts.SymbolFlags.Value) ||
        symbol.declarations!.some(ts.isTypeOnlyImportOrExportDeclaration);
      return { name: symbol.name, target, typeOnly };
    }).sort((a, b) => a.name.localeCompare(b.name, "en"));
  }

  /** Declarations with the same name become `Name$1` and `Name$2`, in the order of their files. */
  #tellNamesakesApart(root: string): void {
    const fileOf = (symbol: ts.Symbol): string =>
      relative(root, symbol.declarations![0].getSourceFile().fileName).replaceAll("\\", "/");
    for (const [name, symbols] of Map.groupBy(this.#names.keys(), (s) => this.#names.get(s))) {
      if (symbols.length === 1) continue;
      symbols.sort((a, b) => fileOf(a).localeCompare(fileOf(b), "en"));
      symbols.forEach((symbol, i) => this.#names.set(symbol, `${name}$${i + 1}`));
    }
  }

  #namespace(name: string, exports: Exports): string {
    const lines = exports.map(({ name, target, typeOnly }) => {
      const local = this.#names.get(target);
      return `    export { ${typeOnly ? "type " : ""}${local}${
        local === name ? "" : ` as ${name}`
      } };\n`;
    });
    return `declare namespace ${name} {\n${lines.join("")}}`;
  }

  #declare(symbol: ts.Symbol): string {
    return symbol.declarations!.map((node) => {
      if (ts.isSourceFile(node)) {
        return this.#namespace(this.#names.get(symbol)!, this.#exports(symbol));
      }
      const text = this.#rewrite(node).replace(/^export (default )?/, "");
      return ts.isVariableDeclaration(node) ? `declare const ${text};` : text;
    }).join("\n");
  }

  /** A node's text, with the gathered names and without what users cannot see. */
  #rewrite(node: ts.Node): string {
    if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) {
      const parameter = node.parent as ts.ParameterDeclaration;
      return `argument${parameter.parent.parameters.indexOf(parameter) + 1}`;
    }
    if (ts.isIdentifier(node) || ts.isQualifiedName(node)) {
      const target = this.#reach(this.#checker.getSymbolAtLocation(node));
      if (target) return this.#names.get(target)!;
    }
    if (ts.isImportTypeNode(node) && node.qualifier) {
      const typeArguments = node.typeArguments?.map((type) => this.#rewrite(type)).join(", ");
      return this.#rewrite(node.qualifier) + (typeArguments ? `<${typeArguments}>` : "");
    }
    const source = node.getSourceFile().text;
    let text = "";
    let position = node.getStart();
    ts.forEachChild(node, (child) => {
      text += isPrivateMember(child)
        ? source.slice(position, child.pos)
        : source.slice(position, child.getStart()) + this.#rewrite(child);
      position = child.end;
    });
    return text + source.slice(position, node.end);
  }
}

/** The API as one module. The entry point "./rhi/null" is its namespace `gantry_rhi_null`. */
export function declareApi(root: string, entryPoints: Readonly<Record<string, string>>): string {
  const program = programOf(Object.values(entryPoints).map((path) => join(root, path)));
  const checker = program.getTypeChecker();
  const modules = Object.entries(entryPoints).map(([name, path]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, path))!)!;
    return [`gantry${name.slice(1).replace(/\W/g, "_")}`, module] as const;
  });
  return new Gatherer(checker).gather(root, new Map(modules));
}
