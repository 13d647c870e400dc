/** The command's viewer on the null backend, with events given by hand. */

import { openAppOn } from "../../host/app/mod.ts";
import { parseCommand } from "../../host/cli/command.ts";
import { Subject } from "../../host/cli/subject.ts";
import { startViewing } from "../../host/cli/viewing.ts";
import type { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import type { App, MouseButton } from "../../mod.ts";

const NO_MODIFIERS = { shift: false, control: false, alt: false, meta: false };

interface Setup {
  readonly subject?: Subject;
  /** Stands in for a window, and keeps the titles that it is given. */
  readonly hasWindow?: boolean;
}

export async function viewing(args: readonly string[], { subject, hasWindow }: Setup = {}) {
  const command = parseCommand(args);
  const log: string[] = [];
  const titles: string[] = [];
  const app = await openAppOn(nullSource(), { size: command.size, log: (line) => log.push(line) });
  const window = { setTitle: (title: string) => titles.push(title) };
  if (hasWindow) Object.defineProperty(app.gpu, "window", { value: window });
  subject ??= Subject.of(command);
  await subject.loaded;
  const viewer = (await startViewing(app, command, subject))!;
  const frame = () => viewer.run({ frames: 1, step: 0 });
  return {
    app,
    viewer,
    log,
    titles,
    frame,
    [Symbol.asyncDispose]: async () => void await app.close(),
  };
}

export function press(app: App, key: string, code = "KeyQ"): void {
  const modifiers = { ...NO_MODIFIERS, shift: /^[A-Z]$/.test(key) };
  for (const type of ["keydown", "keyup"] as const) {
    (app.gpu as LastingGpu).receive({ type, key, code, repeat: false, modifiers });
  }
}

/** Presses a button, moves by so much, and lets go. */
export function drag(
  app: App,
  x: number,
  y: number,
  deltaX = 0,
  deltaY = 0,
  button: MouseButton = "left",
) {
  const gpu = app.gpu as LastingGpu;
  const held = { x, y, buttons: button === "left" ? 1 : 2, modifiers: NO_MODIFIERS };
  const moved = { ...held, x: x + deltaX, y: y + deltaY };
  gpu.receive({ type: "mousedown", ...held, button, clicks: 1 });
  if (deltaX || deltaY) gpu.receive({ type: "mousemove", ...moved, deltaX, deltaY });
  gpu.receive({ type: "mouseup", ...moved, buttons: 0, button, clicks: 1 });
}

export function drop(app: App, ...paths: string[]): void {
  for (const path of paths) (app.gpu as LastingGpu).receive({ type: "drop", path });
}
