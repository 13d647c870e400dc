/** Chromium on its own software adapter, and the server behind `deno task web`. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// Newer releases look into /proc as they load, which needs more than named permissions.
import type { Browser, Page } from "npm:playwright-core@1.60.0";
import { assert } from "../support/assert.ts";
import { decodePng, type Image } from "../support/image.ts";
import { needLinux } from "../support/left_out.ts";
import { type Child, spawnDeno } from "../support/process.ts";

export type { Page };

const WEBGPU_FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export function startServer(...args: string[]): Child {
  return spawnDeno("tools/serve_web.ts", {
    args,
    permissions: ["read", "write", "run", "env=INIT_CWD", "net=127.0.0.1"],
    timeoutMs: 300_000,
  });
}

export async function addressOf(server: Child): Promise<string> {
  return (await server.waitForLine("http://")).match(/http:\S+/)![0];
}

export async function launch(): Promise<Browser> {
  needLinux("chromium");
  const folders = Deno.env.get("PATH")!.split(delimiter);
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(executablePath, "no chromium on PATH; `npm test` installs what tests need");
  const { chromium } = await import("npm:playwright-core@1.60.0");
  return await chromium.launch({ executablePath, args: [...WEBGPU_FLAGS, "--disable-quic"] });
}

/** Runs `body` on a new page, which must end without an error or a warning on its console. */
export async function onPage(
  browser: Browser,
  body: (page: Page) => Promise<void>,
  deviceScaleFactor = 1,
): Promise<void> {
  await using page = await browser.newPage({
    viewport: { width: 480, height: 320 },
    deviceScaleFactor,
  });
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) complaints.push(message.text());
  });
  await body(page).catch((cause) => {
    throw complaints.length > 0 ? new Error(complaints.join("\n"), { cause }) : cause;
  });
  assert.deepEqual(complaints, []);
}

/** What the page shows of its canvas. */
export async function picture(page: Page): Promise<Image> {
  const clip = (await page.locator("canvas").boundingBox())!;
  return decodePng(await page.screenshot({ clip }));
}
