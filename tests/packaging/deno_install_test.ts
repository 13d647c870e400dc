import { join } from "node:path";
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { systemTest } from "../support/needs.ts";
import { runTool, temporaryFolder } from "../support/process.ts";
import { BUILD_TIMEOUT_MS, copyCheckout, tryCommand } from "./trial.ts";

systemTest("deno install --global gives a working command", async () => {
  using folder = temporaryFolder();
  const checkout = join(folder.path, "my checkout");
  copyCheckout(checkout);
  const where = ["--global", `--root=${folder.path}`, "--name=gantry"];
  await runTool(Deno.execPath(), {
    args: ["install", ...where, "--unstable-webgpu", ...PERMISSION_FLAGS, "main.ts"],
    cwd: checkout,
    timeoutMs: BUILD_TIMEOUT_MS,
  });
  const name = Deno.build.os === "windows" ? "gantry.cmd" : "gantry";
  await tryCommand({ command: join(folder.path, "bin", name) });
});
