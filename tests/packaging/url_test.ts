import { join } from "node:path";
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, temporaryFolder } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine } from "../support/stand_in/mod.ts";

/** Makes Deno look like a compiled binary, whose executable always runs the same program. */
const AS_BINARY = `
  Object.defineProperty(Deno, "build", { value: { ...Deno.build, standalone: true } });
  Deno.execPath = () => Deno.env.get("BINARY");`;

systemTest("a binary that imports Gantry by URL survives a driver's crash (imitated)", async () => {
  using machine = await pretendMachine({ ...DISCRETE, crashAt: "enumerate" }, INTEGRATED);
  using folder = temporaryFolder();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async ({ url }) =>
      new Response(await Deno.readFile(join(ROOT, new URL(url).pathname)), {
        headers: { "content-type": url.endsWith(".ts") ? "text/typescript" : "text/plain" },
      }),
  );
  const [binary, preload, program] = ["app", "as_binary.js", "app.js"]
    .map((name) => join(folder.path, name));
  Deno.writeTextFileSync(preload, AS_BINARY);
  Deno.writeTextFileSync(
    program,
    `import { openDevice } from "http://127.0.0.1:${server.addr.port}/host/device.ts";
    using gpu = await openDevice();
    console.log(gpu.adapter.info.description);`,
  );
  const flags = [...PERMISSION_FLAGS, "--allow-import=127.0.0.1", "--unstable-webgpu"].join(" ");
  Deno.writeTextFileSync(
    binary,
    `#!/bin/sh\nexec "${Deno.execPath()}" run -q ${flags} --preload="${preload}" "${program}" "$@"`,
    { mode: 0o755 },
  );
  const env = { ...machine.env, BINARY: binary, DENO_DIR: join(folder.path, "cache") };
  const { stdout, stderr } = await run(binary, { env });
  assert.equal(stdout, `${INTEGRATED.name}\n`, stderr);
  assert.deepEqual([...new Set(machine.log({ event: "crash" }).map(({ role }) => role))], [
    "survey",
  ]);
});
