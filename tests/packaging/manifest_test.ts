import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import lockText from "../../deno.lock" with { type: "text" };
import manifest from "../../package.json" with { type: "json" };
import { sourceFiles } from "../../tools/source_files.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";

Deno.test("package.json and deno.json describe the same package", () => {
  for (const key of ["name", "version", "license"] as const) {
    assert.equal(manifest[key], config[key]);
  }
  const built = Object.entries(config.exports)
    .map(([name, path]) => [name, path.replace(/^\.(.*)\.ts$/, "./dist/npm$1.js")]);
  assert.deepEqual(manifest.exports, Object.fromEntries(built));
});

systemTest("package.json depends on exactly the packages that the library imports", () => {
  const imported = sourceFiles()
    .filter((path) => config.publish.include.includes(path.split("/")[0]))
    .flatMap((path) => [...Deno.readTextFileSync(join(ROOT, path)).matchAll(/"npm:(.+?@[^/"]+)/g)])
    .map(([, pinned]) => pinned);
  const { deno: _runtime, ...optional } = manifest.optionalDependencies;
  const declared = Object.entries({ ...manifest.dependencies, ...optional })
    .map((entry) => entry.join("@"));
  assert.deepEqual(new Set(declared), new Set(imported));
});

Deno.test("`deno task`, which downloads the dependencies, gets these packages and no others", () => {
  const { specifiers, npm } = JSON.parse(lockText);
  const reached = new Set(
    Object.entries(manifest.dependencies)
      .map(([name, version]) => `${name}@${specifiers[`npm:${name}@${version}`]}`),
  );
  for (const key of reached) {
    // The lock file gives a version only where it holds several.
    for (const name of npm[key].dependencies ?? []) {
      reached.add(Object.keys(npm).find((key) => key === name || key.startsWith(`${name}@`))!);
    }
  }
  const indirect = [...reached].map((key) => key.match(/^.[^@]*/)![0])
    .filter((name) => !(name in manifest.dependencies));
  const small = "base64-js buffer fflate ieee754 jpeg-js ktx-parse property-graph";
  assert.equal(indirect.sort().join(" "), small);
});

Deno.test("the lock file names no registry, and no task grants everything", () => {
  assert.doesNotMatch(lockText, /:\/\//);
  assert.doesNotMatch(Object.values(config.tasks).join(" "), / -A | --allow-all| --allow-net /);
});
