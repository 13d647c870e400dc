/** Runs before a program, and before its survey's children, and makes Linux look like another system. */

import { skipExitHandlers } from "../../../platform/gpu/exit.ts";
import "./adapters.ts";
import { log, setting, wrap } from "./process.ts";

await import(setting.os === "darwin" ? "./macos.ts" : "./windows.ts");
log("start");

const linux = Deno.build;
const become = (build: object) =>
  Object.defineProperty(Deno, "build", { value: build, configurable: true });

// Lavapipe is still Linux's, and needs its careful exit.
for (const type of ["unload", "error", "unhandledrejection"]) {
  addEventListener(type, () => become(linux));
}
skipExitHandlers();
become({ ...linux, os: setting.os });

if (setting.cores) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: setting.cores });
}

// On Windows a child's output holds two of Deno's threads, and its input needs another.
let children = 0;
wrap(Deno.Command.prototype, "spawn", (spawn) => () => {
  const child: Deno.ChildProcess = spawn();
  if (2 * ++children >= 4 * navigator.hardwareConcurrency) log("out-of-threads");
  child.status.then(() => children--);
  return child;
});

Object.defineProperty(Deno, "Command", {
  value: new Proxy(Deno.Command, {
    construct(Command, [program, options]) {
      const args = options.args.toSpliced(1, 0, "--allow-write", `--preload=${import.meta.url}`);
      return new Command(program, { ...options, args });
    },
  }),
});
