/** A private X server, with a window manager or a Wayland compositor on top if a test wants one. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Image } from "./image.ts";
import { type Child, run, runTool, spawn, temporaryFolder, waitFor } from "./process.ts";
import westonConfig from "./weston.ini" with { type: "text" };
import { decodeXwd } from "./xwd.ts";

interface DisplayOptions {
  /** The screen's size. Default 1920x1080. */
  readonly width?: number;
  readonly height?: number;
  /** Run openbox, which minimising, fullscreen and closing need. */
  readonly windowManager?: boolean;
  /** Run Weston over the whole screen, and point `env` at it instead of the X server. */
  readonly wayland?: boolean;
  /** Weston's output scale. Default 1. */
  readonly scale?: number;
  /** Give Weston a small second output, of this scale. */
  readonly secondScale?: number;
}

/** The longest that a test may keep a display. */
const LIFETIME_MS = 600_000;

export class Display implements AsyncDisposable {
  /** The variables that put a child's windows on this display. */
  env: Readonly<Record<string, string>> = {};
  /** The X server's name, such as ":3". */
  name = "";
  readonly #servers: Child[] = [];

  static async start(options: DisplayOptions): Promise<Display> {
    const { width = 1920, height = 1080, scale = 1, secondScale } = options;
    const display = new Display();
    try {
      await display.#startXvfb(width, height);
      if (options.windowManager) await display.#startOpenbox();
      if (options.wayland) {
        await display.#startWeston(width, height, secondScale ? [scale, secondScale] : [scale]);
      }
    } catch (error) {
      await display[Symbol.asyncDispose]();
      throw error;
    }
    return display;
  }

  /** Runs xdotool on the X server and gives its output. Under Weston, input goes through to it. */
  async xdotool(...args: (string | number)[]): Promise<string> {
    return (await this.tool("xdotool", ...args)).trim();
  }

  /** Moves the pointer to a pixel of the screen, under Weston too. */
  async movePointer(x: number, y: number): Promise<void> {
    // Weston follows only relative motion, and can miss the first. A sweep into the corner aligns it.
    // The stops are even, since at scale 2 an odd one can leave Weston's pointer half a unit out.
    const [width, height] = (await this.xdotool("getdisplaygeometry")).split(" ").map(Number);
    await this.xdotool("mousemove", 2, 2, "mousemove", width - 2, height - 2, "mousemove", 0, 0);
    await this.xdotool("mousemove", x, y);
  }

  /** Runs any X client to its end and gives its output. */
  tool(command: string, ...args: (string | number)[]): Promise<string> {
    return runTool(command, { args: args.map(String), env: { DISPLAY: this.name } });
  }

  /** The id of a visible X11 window whose title matches a regular expression, if there is one. */
  async findWindow(title: string): Promise<string | undefined> {
    const args = ["search", "--onlyvisible", "--name", title];
    return (await run("xdotool", { args, env: { DISPLAY: this.name } })).stdout.match(/\d+/)?.[0];
  }

  waitForWindow(title: string): Promise<string> {
    return waitFor(`a window titled ${title}`, () => this.findWindow(title));
  }

  /** Gives a window the keyboard. */
  async focus(window: string): Promise<void> {
    await this.xdotool("windowraise", window, "windowfocus", "--sync", window);
  }

  /** Does what a window's close button does. Needs the window manager. */
  async clickClose(window: string): Promise<void> {
    await this.tool("wmctrl", "-i", "-c", window);
  }

  /** What the X server shows in a window, or on the whole screen. */
  async screenshot(window?: string): Promise<Image> {
    using folder = temporaryFolder();
    const file = join(folder.path, "screen.xwd");
    const target = window === undefined ? ["-root"] : ["-id", window];
    const dump = (): Promise<string> =>
      this.tool("xwd", "-silent", "-nobdrs", ...target, "-out", file);
    // xwd visits every window, and fails if any closes meanwhile, as a GPU probe's hidden one does.
    await waitFor("the other windows to settle", () =>
      dump().catch((error: Error) => {
        const gone = error.message.match(/BadWindow.*Resource id in failed request:\s+(\w+)/s)?.[1];
        if (gone === undefined || Number(gone) === Number(window)) throw error;
        return undefined;
      }));
    return decodeXwd(await Deno.readFile(file));
  }

  /** Takes screenshots until one satisfies `ready`, since a presented frame shows a little later. */
  waitForScreenshot(ready: (image: Image) => boolean, window?: string): Promise<Image> {
    return waitFor("the expected picture", async () => {
      const image = await this.screenshot(window);
      return ready(image) && image;
    });
  }

  /** Ends the server that `env` names, under its clients. */
  async kill(): Promise<void> {
    const wayland = "WAYLAND_DISPLAY" in this.env;
    const server = this.#servers.at(wayland ? -1 : 0)!;
    server.kill(wayland ? "SIGKILL" : "SIGTERM");
    await server.result();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const server of this.#servers.splice(0).reverse()) {
      // Asked politely, a server removes its sockets.
      server.kill();
      const impatience = setTimeout(() => server.kill("SIGKILL"), 3000);
      await server.result().catch(() => {});
      clearTimeout(impatience);
      await server[Symbol.asyncDispose]();
    }
  }

  #serve(command: string, ...args: string[]): Child {
    const server = spawn(command, { args, env: this.env, timeoutMs: LIFETIME_MS });
    this.#servers.push(server);
    return server;
  }

  async #startXvfb(width: number, height: number): Promise<void> {
    const screen = ["-screen", "0", `${width}x${height}x24`];
    const xvfb = this.#serve("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", ...screen);
    this.name = `:${await xvfb.waitForLine(/^\d+$/)}`;
    this.env = { DISPLAY: this.name };
  }

  async #startOpenbox(): Promise<void> {
    const openbox = this.#serve("openbox", "--sm-disable", "--startup", "echo ready");
    await openbox.waitForLine(/^ready$/);
  }

  async #startWeston(width: number, height: number, scales: number[]): Promise<void> {
    using folder = temporaryFolder();
    const config = join(folder.path, "weston.ini");
    const outputs = scales.map((scale, index) => {
      // New windows open under the pointer, which starts in the middle of the screen.
      const mode = index === 0 ? `${width / scale}x${height / scale}` : "128x128";
      return `[output]\nname=X${index}\nmode=${mode}\nscale=${scale}\n`;
    });
    Deno.writeTextFileSync(config, [westonConfig, ...outputs].join(""));
    const weston = this.#serve(
      "weston",
      "--backend=x11-backend.so",
      "--use-pixman",
      `--config=${config}`,
      "--idle-time=0",
      "--socket=wayland-0",
      `--output-count=${scales.length}`,
    );
    await waitFor("Weston's socket", () => existsSync(join(weston.folder, "wayland-0")));
    this.env = { WAYLAND_DISPLAY: "wayland-0", XDG_RUNTIME_DIR: weston.folder };
  }
}

/** Starts a display; hold it with `await using`. */
export function startDisplay(options: DisplayOptions = {}): Promise<Display> {
  return Display.start(options);
}
