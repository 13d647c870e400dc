/**
 * Runs on Windows: starts Deno in a console of its own, works its window through user32 as a person
 * would, and writes how it ended. Its arguments are the files of the job and of the result.
 */

import { existsSync } from "node:fs";
import { join } from "node:path";

export type Action =
  | readonly ["resize", width: number, height: number]
  | readonly ["key", keyof typeof KEYS]
  | readonly ["drag", pixels: number]
  | readonly ["wheel", notchesDown: number]
  | readonly ["await-title", part: string]
  | readonly ["type", text: string]
  | readonly ["minimise" | "restore" | "close" | "ctrl-c"];

export interface Job {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Done in turn once the window shows. */
  readonly actions: readonly Action[];
  /** Hides the system's SDL2.dll, and copies it into this folder unless that is empty. */
  readonly moveSdlTo?: string;
}

/** Virtual-key codes and scan codes. */
const KEYS = {
  Escape: [0x1b, 0x01],
  F: [0x46, 0x21],
  F1: [0x70, 0x3b],

  N: [0x4e, 0x31],
} as const;
const WM = {
  NULL: 0x0,
  CLOSE: 0x10,
  KEYDOWN: 0x100,
  KEYUP: 0x101,
  CHAR: 0x102,
  MOUSEMOVE: 0x200,
  LBUTTONDOWN: 0x201,
  LBUTTONUP: 0x202,
  MOUSEWHEEL: 0x20a,
};
const SW = { minimise: 6, restore: 9 };
const MK_LBUTTON = 1;
const WHEEL_DELTA = 120;
const KEY_RELEASED = 0xc0000000;
const CTRL_C_EVENT = 0;
const TIMEOUT_MS = 120_000;

const { symbols: user32 } = Deno.dlopen("user32.dll", {
  FindWindowExW: { parameters: ["pointer", "pointer", "pointer", "pointer"], result: "pointer" },
  GetWindowThreadProcessId: { parameters: ["pointer", "buffer"], result: "u32" },
  IsWindowVisible: { parameters: ["pointer"], result: "i32" },
  GetWindowRect: { parameters: ["pointer", "buffer"], result: "i32" },
  GetClientRect: { parameters: ["pointer", "buffer"], result: "i32" },
  MoveWindow: { parameters: ["pointer", "i32", "i32", "i32", "i32", "i32"], result: "i32" },
  ShowWindow: { parameters: ["pointer", "i32"], result: "i32" },
  SendMessageW: { parameters: ["pointer", "u32", "usize", "isize"], result: "isize" },
  GetClassNameA: { parameters: ["pointer", "buffer", "i32"], result: "i32" },
  GetWindowTextA: { parameters: ["pointer", "buffer", "i32"], result: "i32" },
  SetProcessDPIAware: { parameters: [], result: "i32" },
});
const { symbols: kernel32 } = Deno.dlopen("kernel32.dll", {
  FreeConsole: { parameters: [], result: "i32" },
  AllocConsole: { parameters: [], result: "i32" },
  SetConsoleCtrlHandler: { parameters: ["pointer", "i32"], result: "i32" },
  GenerateConsoleCtrlEvent: { parameters: ["u32", "u32"], result: "i32" },
});

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function visibleWindowOf(pid: number): Deno.PointerValue {
  const owner = new Uint32Array(1);
  const name = new Uint8Array(4);
  let window: Deno.PointerValue = null;
  while ((window = user32.FindWindowExW(null, window, null, null))) {
    user32.GetWindowThreadProcessId(window, owner);
    user32.GetClassNameA(window, name, name.length);
    const isSdls = new TextDecoder().decode(name).startsWith("SDL");
    if (owner[0] === pid && isSdls && user32.IsWindowVisible(window)) break;
  }
  return window;
}

function titleOf(window: Deno.PointerValue): string {
  const title = new Uint8Array(256);
  return new TextDecoder().decode(title.subarray(0, user32.GetWindowTextA(window, title, 256)));
}

function send(window: Deno.PointerValue, message: number, first = 0, second = 0): void {
  user32.SendMessageW(window, message, BigInt(first), BigInt(second));
}

/** A message is answered when the program polls, which it does once in each frame. */
async function letFramesPass(window: Deno.PointerValue): Promise<void> {
  for (let frame = 0; frame < 5; frame++) {
    send(window, WM.NULL);
    await sleep(30);
  }
}

function act(window: Deno.PointerValue, action: Action): void {
  const [outer, client] = [new Int32Array(4), new Int32Array(4)];
  user32.GetWindowRect(window, outer);
  user32.GetClientRect(window, client);
  const [left, top, right, bottom] = outer;
  const [, , width, height] = client;
  const middle = (height >> 1) << 16 | width >> 1;
  switch (action[0]) {
    case "resize": {
      const [frameX, frameY] = [right - left - width, bottom - top - height];
      return void user32.MoveWindow(window, left, top, action[1] + frameX, action[2] + frameY, 1);
    }
    case "key": {
      const [key, scanCode] = KEYS[action[1]];
      send(window, WM.KEYDOWN, key, scanCode << 16);
      return send(window, WM.KEYUP, key, KEY_RELEASED + (scanCode << 16));
    }
    case "await-title":
      return;
    case "type":
      return action[1].split("").forEach((unit) => send(window, WM.CHAR, unit.charCodeAt(0)));
    case "wheel":
      send(window, WM.MOUSEMOVE, 0, middle);
      return send(window, WM.MOUSEWHEEL, (-action[1] * WHEEL_DELTA << 16) >>> 0);
    case "drag":
      send(window, WM.MOUSEMOVE, 0, middle);
      send(window, WM.LBUTTONDOWN, MK_LBUTTON, middle);
      send(window, WM.MOUSEMOVE, MK_LBUTTON, middle + action[1]);
      return send(window, WM.LBUTTONUP, 0, middle + action[1]);
    case "close":
      return send(window, WM.CLOSE);
    case "ctrl-c":
      kernel32.SetConsoleCtrlHandler(null, 1);
      return void kernel32.GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    default:
      user32.ShowWindow(window, SW[action[0]]);
  }
}

/** A PATH that has SDL2.dll, or lacks it if the job moves it. */
function searchPath({ moveSdlTo }: Job): string {
  const folders = [`${Deno.env.get("LOCALAPPDATA")}\\gantry`, ...Deno.env.get("PATH")!.split(";")];
  const withSdl = folders.filter((folder) => existsSync(join(folder, "SDL2.dll")));
  if (withSdl.length === 0) throw new Error("No SDL2.dll: run `npm start`, or put one on PATH.");
  if (moveSdlTo === undefined) return folders.join(";");
  if (moveSdlTo) Deno.copyFileSync(join(withSdl[0], "SDL2.dll"), join(moveSdlTo, "SDL2.dll"));
  return folders.filter((folder) => !withSdl.includes(folder)).join(";");
}

const job: Job = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
user32.SetProcessDPIAware();
if (job.actions.some(([name]) => name === "ctrl-c")) {
  // Ctrl-C reaches every process of a console, and the test runner must not be one of them.
  kernel32.FreeConsole();
  kernel32.AllocConsole();
  kernel32.SetConsoleCtrlHandler(null, 0);
}
const child = new Deno.Command(Deno.execPath(), {
  args: [...job.args],
  env: { ...job.env, PATH: searchPath(job) },
  stdin: "null",
  stdout: "piped",
  stderr: "piped",
}).spawn();
let hasEnded = false;
const ending = child.output().finally(() => hasEnded = true);
const deadline = setTimeout(() => child.kill("SIGKILL"), TIMEOUT_MS);

let window: Deno.PointerValue = null;
let actionsDone = 0;
for (const action of job.actions) {
  while (!hasEnded && !(window ??= visibleWindowOf(child.pid))) await sleep(100);
  while (!hasEnded && action[0] === "await-title" && !titleOf(window).includes(action[1])) {
    await sleep(100);
  }
  await letFramesPass(window);
  if (hasEnded) break;
  act(window, action);
  actionsDone++;
}
const { code, stdout, stderr } = await ending;
clearTimeout(deadline);
const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const result = { status: code, signal: null, stdout: text(stdout), stderr: text(stderr) };
Deno.writeTextFileSync(Deno.args[1], JSON.stringify({ ...result, actionsDone }));
