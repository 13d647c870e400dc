import { join } from "node:path";
import { installHint } from "../../platform/install_hint.ts";
import { openWindow } from "../../platform/window/mod.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { type DenoOptions, runDeno, runTool, temporaryFolder } from "../support/process.ts";
import { PUPPET, Puppet } from "./puppet.ts";

async function failure(options: DenoOptions): Promise<string> {
  const { status, stderr } = await runDeno(PUPPET, { args: ["title"], ...options });
  assert.equal(status, 1);
  assert.equal(stderr.trim().split("\n").length, 1, stderr);
  return stderr;
}

const mappedFiles = (pid: number) => runTool("cat", { args: [`/proc/${pid}/maps`] });

systemTest("each obstacle to opening a window names its next step", async () => {
  await using display = await startDisplay();
  using empty = temporaryFolder();
  const { env } = display;

  const missing = await failure({ env: { ...env, GANTRY_SDL2: join(empty.path, "libSDL2.so") } });
  assert.match(missing, /^sdl-missing: /);
  assert.ok(missing.includes(installHint("sdl")));

  assert.match(await failure({ env, permissions: ["env"] }), /^permission-denied: .*--allow-ffi/);
  assert.match(await failure({ env, permissions: ["ffi"] }), /^permission-denied: .*--allow-env/);
  assert.match(await failure({}), /^no-display: .*DISPLAY/);
  for (const driver of ["offscreen", "dummy"]) {
    assert.match(
      await failure({ env: { ...env, SDL_VIDEODRIVER: driver } }),
      /^no-display: .*SDL_/,
    );
  }
  const stale = { WAYLAND_DISPLAY: "gone", XDG_RUNTIME_DIR: empty.path };
  assert.match(await failure({ env: stale }), /^no-display: .*"gone"/);
});

systemTest("importing loads no SDL, and an X11 window loads no GPU driver", async () => {
  await using display = await startDisplay();
  await using idle = new Puppet(display.env);
  await using puppet = new Puppet(display.env, "plain");
  await puppet.next("open");
  const maps = await mappedFiles(puppet.child.pid);
  assert.match(maps, /libSDL2/);
  assert.doesNotMatch(maps, /libGL|libEGL|libvulkan|_dri\.so/);

  await idle.child.waitForLine("ready");
  assert.doesNotMatch(await mappedFiles(idle.child.pid), /libSDL2/);
});

systemTest("a Wayland window starts no OpenGL", async () => {
  await using display = await startDisplay({ wayland: true, width: 640, height: 480 });
  await using puppet = new Puppet(display.env, "plain");
  await puppet.next("open");
  assert.doesNotMatch(await mappedFiles(puppet.child.pid), /libGL|libEGL|_dri\.so/);
});

systemTest("Ctrl-C belongs to the program, not to SDL", async () => {
  await using display = await startDisplay();
  await using plain = new Puppet(display.env, "plain");
  await using listening = new Puppet(display.env, "listening", "--sigint");
  for (const puppet of [plain, listening]) {
    await puppet.next("open");
    puppet.child.kill("SIGINT");
  }
  assert.equal((await plain.child.result()).signal, "SIGINT");
  await listening.child.waitForLine("interrupted");
});

Deno.test("a size outside the limits is refused before anything is loaded", () => {
  for (const width of [0, NaN, 0.5, 16385]) {
    assert.throws(() => openWindow({ title: "", width, height: 1 }), { code: "invalid-argument" });
  }
});

Deno.test("the install hint follows the distribution's family", () => {
  const systems = [
    ["ID=debian", "apt"],
    ['ID=pop\nID_LIKE="ubuntu debian"', "apt"],
    ["VERSION_ID=41\nID=fedora", "dnf"],
    ['ID="rocky"\nID_LIKE="rhel centos"', "dnf"],
    ["ID=manjaro\nID_LIKE=arch", "pacman"],
    ['ID="opensuse-tumbleweed"', "zypper"],
    ["ID=nixos", "package manager"],
  ];
  for (const [osRelease, expected] of systems) {
    for (const component of ["sdl", "driver"] as const) {
      assert.ok(installHint(component, { os: "linux", osRelease }).includes(expected), osRelease);
    }
  }
  assert.equal(installHint("sdl", { os: "darwin" }), "brew install sdl2");
  assert.match(installHint("sdl", { os: "windows" }), /SDL2\.dll/);
});

systemTest("a window opens although a resetting X server hangs up once", async () => {
  await using display = await startDisplay();
  using folder = temporaryFolder();
  const [source, library] = ["flaky.c", "flaky.so"].map((name) => join(folder.path, name));
  Deno.writeTextFileSync(
    source,
    `#include <dlfcn.h>
    int SDL_VideoInit(const char *driver) {
      static int calls;
      int (*real)(const char *) = dlsym(dlopen("libSDL2-2.0.so.0", RTLD_NOW), "SDL_VideoInit");
      return calls++ ? real(driver) : -1;
    }`,
  );
  const args = ["-shared", "-fPIC", "-o", library, source, "-Wl,--no-as-needed", "-lSDL2", "-ldl"];
  await runTool("gcc", { args });
  await using puppet = new Puppet({ ...display.env, GANTRY_SDL2: library }, "plain");
  await puppet.next("open", { system: "x11" });
});
