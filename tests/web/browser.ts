/** Chromium on its own software adapter, and the server behind `deno task web`. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// Newer releases look into /proc as they load, which needs more than named permissions.
import type { Browser, ConsoleMessage, Page } from "npm:playwright-core@1.60.0";
import { assert } from "../support/assert.ts";
import { decodePng, type Image } from "../support/image.ts";
import { needLinux } from "../support/left_out.ts";
import { type Child, ROOT, spawnDeno } from "../support/process.ts";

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
  // A software GPU would have to compile shaders to paint the page's text and boxes.
  const args = [...WEBGPU_FLAGS, "--disable-quic", "--disable-gpu-rasterization"];
  return await chromium.launch({ executablePath, args });
}

function newPage(browser: Browser, deviceScaleFactor: number): Promise<Page> {
  return browser.newPage({ viewport: { width: 480, height: 320 }, deviceScaleFactor });
}

/** Runs `body`, during which the page may have no error and no warning on its console. */
async function withoutComplaints(page: Page, body: () => Promise<void>): Promise<void> {
  const complaints: string[] = [];
  const onError = (error: Error) => complaints.push(String(error));
  const onMessage = (message: ConsoleMessage) => {
    if (["error", "warning"].includes(message.type())) complaints.push(message.text());
  };
  page.on("pageerror", onError).on("console", onMessage);
  try {
    await body();
  } catch (cause) {
    throw complaints.length > 0 ? new Error(complaints.join("\n"), { cause }) : cause;
  } finally {
    page.off("pageerror", onError).off("console", onMessage);
  }
  assert.deepEqual(complaints, []);
}

/** Runs `body` on a new page, which must end without an error or a warning on its console. */
export async function onPage(
  browser: Browser,
  body: (page: Page) => Promise<void>,
  deviceScaleFactor = 1,
): Promise<void> {
  await using page = await newPage(browser, deviceScaleFactor);
  await withoutComplaints(page, () => body(page));
}

/** Serves a folder of the checkout to a browser; hold it with `await using`. */
export async function openSite(folder: string) {
  await using opening = new AsyncDisposableStack();
  const server = opening.use(startServer(join(ROOT, folder), "--port=0"));
  const browser = opening.use(await launch());
  const address = await addressOf(server);
  const pagesByScale = new Map<number, Page>();
  const held = opening.move();
  return {
    /** Like {@link onPage}, but loads the site again in a tab that is kept, which costs less. */
    async visit(body: (page: Page) => Promise<void>, scale = 1): Promise<void> {
      const page = pagesByScale.get(scale) ?? await newPage(browser, scale);
      // After a failure the tab may be in any state, so the next visit gets a new one.
      pagesByScale.delete(scale);
      await withoutComplaints(page, async () => {
        await page.goto(address);
        await body(page);
      });
      pagesByScale.set(scale, page);
    },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

/** What the page shows of its canvas. */
export async function picture(page: Page): Promise<Image> {
  const clip = (await page.locator("canvas").boundingBox())!;
  return decodePng(await page.screenshot({ clip }));
}
