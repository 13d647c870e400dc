/** The layers, what each may import, and where WebGPU, FFI and Deno's API may appear. */

import config from "../../deno.json" with { type: "json" };

/** For each file, by its path from the root: the files and the `npm:` or `node:` modules it imports. */
export type ImportGraph = Readonly<Record<string, readonly string[]>>;

const LIBRARY = [
  ...["select/", "rhi/", "rhi/null/", "rhi/webgpu/"],
  ...["platform/", "scene/", "renderer/", "host/", "host/viewer/"],
];
const ENTRY_POINTS = Object.values(config.exports).map((path) => path.replace("./", ""));
const BENCH_HELPERS = ["bench/command.ts", "bench/statistics.ts"];

/** What each layer may import beside its own files: other layers, or single files. */
const MAY_IMPORT: Readonly<Record<string, readonly string[]>> = {
  "select/": [],
  "rhi/": [],
  "rhi/null/": ["rhi/"],
  "rhi/webgpu/": ["rhi/"],
  "platform/": ["select/"],
  "scene/": [],
  "renderer/": ["rhi/", "scene/"],
  "host/": [...LIBRARY.filter((it) => it !== "host/viewer/"), "host/viewer/mod.ts", "deno.json"],
  // The viewer proves the public API: this file is what the native and the web entry both export.
  "host/viewer/": ["host/common_api.ts"],
  "main.ts": ["host/"],
  "mod.ts": LIBRARY,
  "examples/": ENTRY_POINTS,
  "bench/": [...ENTRY_POINTS, "deno.json", "tests/support/"],
  // The benchmark must draw the very scene that `--scene cubes` does.
  "bench/scenes/": [...ENTRY_POINTS, ...BENCH_HELPERS, "tests/support/", "host/scenes/"],
  "tools/": [...LIBRARY, "mod.ts", "deno.json", "package.json", "tests/support/"],
};

/** The layers that also run in a browser. */
const PORTABLE = [
  "select/",
  "rhi/",
  "rhi/null/",
  "rhi/webgpu/",
  "scene/",
  "renderer/",
  "host/viewer/",
];
/** The edge of the library, and the programs that use it from outside. */
const MAY_USE_WEBGPU = ["rhi/webgpu/", "platform/", "host/device.ts", "examples/", "bench/"];
/** The start-up benchmark's baseline opens a window with none of Gantry. */
const MAY_USE_FFI = ["platform/", "bench/startup/bare.ts"];

const PLACES = [...Object.keys(MAY_IMPORT), "tests/support/"].sort((a, b) => b.length - a.length);

function layerOf(path: string): string {
  return PLACES.find((place) => path.startsWith(place)) ?? path;
}

function isIn(places: readonly string[], path: string): boolean {
  const isFolder = (place: string): boolean => !LIBRARY.includes(place) && place.endsWith("/");
  // Layers of the library do not include those inside them; any other folder includes all of itself.
  return places.some((place) =>
    place === layerOf(path) || place === path || isFolder(place) && path.startsWith(place)
  );
}

export function importViolations(graph: ImportGraph): string[] {
  return Object.entries(graph).flatMap(([file, imports]) => {
    const layer = layerOf(file);
    if (!(layer in MAY_IMPORT)) return [`${file} belongs to no layer`];
    const allowed = (target: string): boolean => {
      if (target.startsWith("node:")) return !PORTABLE.includes(layer);
      return target.startsWith("npm:") || isIn([layer, ...MAY_IMPORT[layer]], target);
    };
    return imports.filter((target) => !allowed(target)).map((target) =>
      `${file} imports ${target}`
    );
  });
}

/** Files that import each other in a circle: at least one circle from each such group. */
export function circles(graph: ImportGraph): string[][] {
  const found: string[][] = [];
  const done = new Set<string>();
  const visit = (file: string, trail: readonly string[]): void => {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file]);
    else if (!done.has(file)) {
      for (const target of graph[file] ?? []) visit(target, [...trail, file]);
      done.add(file);
    }
  };
  for (const file of Object.keys(graph)) visit(file, []);
  return found;
}

/** Finds forbidden names in a file's syntax tree, so that comments and strings do not count. */
export function usageViolations(file: string, source: string): string[] {
  const found = new Set<string>();
  const check = (name: string): void => {
    const webgpu = /^GPU([A-Z][a-z]\w*)?$|^navigator\.gpu$|^Deno\.UnsafeWindowSurface$/.test(name);
    const ffi = /^Deno\.(dlopen|DynamicLibrary|Pointer|Foreign|Unsafe(?!WindowSurface))/.test(name);
    if (webgpu && !isIn(MAY_USE_WEBGPU, file)) found.add(`${file} uses WebGPU: ${name}`);
    if (ffi && !isIn(MAY_USE_FFI, file)) found.add(`${file} uses FFI: ${name}`);
    if (name === "Deno" && isIn(PORTABLE, file)) found.add(`${file} uses Deno's API`);
  };
  const lastName = (node: Deno.lint.Node): string => {
    if (node.type === "MemberExpression") return lastName(node.property);
    return node.type === "Identifier" ? node.name : "";
  };
  const visitor: Deno.lint.LintVisitor = {
    Identifier: (node) => check(node.name),
    MemberExpression: (node) => check(`${lastName(node.object)}.${lastName(node.property)}`),
    TSQualifiedName: (node) => check(`${lastName(node.left)}.${node.right.name}`),
  };
  Deno.lint.runPlugin(
    { name: "layers", rules: { names: { create: () => visitor } } },
    file,
    source,
  );
  return [...found];
}
