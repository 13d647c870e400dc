/**
 * `deno task web [FOLDER] [--port N]`: bundles a folder's `main.ts` for browsers and serves it with
 * its `index.html`, to this machine only. The folder is `examples/web` by default.
 *
 * @module
 */

import { extname, join, resolve } from "node:path";
import { parseArgs } from "../tests/support/parse_args.ts";
import { WASM_FILES } from "../scene/gltf/decoders/wasm.ts";
import { printable } from "../select/text.ts";
import { fail, typedIn } from "./deno.ts";
import { ROOT } from "./source_files.ts";

/** Files by the paths that they are served at. */
type Site = Map<string, Uint8Array<ArrayBuffer>>;

const HOSTNAME = "127.0.0.1";
const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".wasm": "application/wasm",
};

async function denoOutput(command: string, ...rest: string[]): Promise<string> {
  const args = [command, "--quiet", `--config=${ROOT}deno.json`, ...rest];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`\`deno ${command}\` failed, as it says above`);
  return new TextDecoder().decode(stdout);
}

async function build(folder: string): Promise<Site> {
  const site: Site = new Map([["/index.html", await Deno.readFile(join(folder, "index.html"))]]);
  const entry = join(folder, "main.ts");
  const output = await Deno.makeTempDir({ prefix: "gantry-web-" });
  try {
    await denoOutput(
      "bundle",
      "--platform=browser",
      "--code-splitting",
      `--outdir=${output}`,
      entry,
    );
    for await (const { name } of Deno.readDir(output)) {
      site.set(`/${name}`, await Deno.readFile(join(output, name)));
    }
  } finally {
    await Deno.remove(output, { recursive: true });
  }

  // The decoders fetch their WebAssembly from beside the bundle.
  const packages: { name: string; localPath: string }[] = Object.values(
    JSON.parse(await denoOutput("info", "--json", entry)).npmPackages,
  );
  for (const file of Object.values(WASM_FILES)) {
    const root = packages.find(({ name }) => name === file.package)?.localPath;
    if (root) site.set(`/${file.name}`, await Deno.readFile(join(root, file.folder, file.name)));
  }
  return site;
}

/** Answers from memory, so no request can name a file on the disk. */
function answer(site: Site, request: Request): Response {
  const path = new URL(request.url).pathname.replace(/^\/$/, "/index.html");
  const body = site.get(path);
  if (!body) return new Response("Not found\n", { status: 404 });
  const headers = { "content-type": CONTENT_TYPES[extname(path)], "cache-control": "no-store" };
  return new Response(body, { headers });
}

async function main(): Promise<void> {
  const { values: { port }, positionals } = parseArgs({
    args: Deno.args,
    options: { port: { type: "string", default: "8000" } },
    allowPositionals: true,
  });
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`--port takes a number up to 65535, or 0 for any free port, not "${port}"`);
  }
  const folder = positionals.length > 0
    ? resolve(typedIn(), positionals[0])
    : join(ROOT, "examples/web");
  const site = await build(folder);
  Deno.serve({
    hostname: HOSTNAME,
    port: Number(port),
    onListen: ({ port }) => console.log(`Open http://${HOSTNAME}:${port}/ (Ctrl-C stops)`),
  }, (request) => answer(site, request));
}

await main().catch((error: Error) => {
  const cause = error instanceof Deno.errors.AddrInUse
    ? "the port is taken; choose another with --port"
    : error.message;
  fail(`Cannot serve the page: ${printable(cause)}`);
});
