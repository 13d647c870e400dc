/** The README's two commands on Windows and macOS, imitated. */

import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "npm:fflate@0.8.4";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { pretendSystem } from "./pretend_system.ts";

const DLL = "MZ and the rest of a library. ".repeat(100);
const bytesOf = (text: string) => new TextEncoder().encode(text);
/** What set-up reads of a library: the processor in its header, and a function's name. */
const dllFor = (machine: number, name = "SDL_RenderGeometry") =>
  Uint8Array.of(...bytesOf("MZ PE\0\0"), machine, machine >> 8, ...bytesOf(name));
const RELEASE = zipSync({
  "README-SDL.txt": bytesOf("This is SDL2.dll"),
  "SDL2.dll": bytesOf(DLL),
  ".git-hash": bytesOf("0"),
});

/** A Windows whose scripts pin {@link RELEASE}, and a local server that gives `answer`. */
async function windows(answer: () => Response, arch?: string) {
  await using stack = new AsyncDisposableStack();
  const requests: string[] = [];
  const server = stack.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (ask) => {
    requests.push(new URL(ask.url).pathname);
    return answer();
  }));
  const checksum = createHash("sha256").update(RELEASE).digest("hex");
  const system = stack.use(
    await pretendSystem({
      platform: "win32",
      arch,
      env: { GANTRY_SDL2_MIRROR: `http://127.0.0.1:${server.addr.port}/` },
      edit: (script) => script.replace(/\b[0-9a-f]{64}\b/, checksum),
    }),
  );
  const cache = join(system.home, "Local", "gantry");
  return Object.assign(stack.move(), { system, cache, requests });
}

systemTest("on Windows SDL2 is announced, fetched once and unpacked", async () => {
  await using machine = await windows(() => new Response(RELEASE.slice()));
  const first = await machine.system.npm("start");
  assert.match(first.stderr, /^Installing SDL 2\.[\d.]+ as .*SDL2\.dll\n {2}from http:\S+\n$/);
  assert.equal(Deno.readTextFileSync(join(machine.cache, "SDL2.dll")), DLL);
  assert.deepEqual(readdirSync(machine.cache), ["SDL2.dll"]);
  const second = await machine.system.npm("test");
  assert.deepEqual([first.status, second.status, second.stderr], [7, 7, ""]);
  assert.match(machine.requests.join(), /^\/SDL2-[\d.]+-win32-x64\.zip$/);
});

systemTest("a wrong or failed download is not kept, and stops only the tests", async () => {
  const answers = [new Response(RELEASE.slice(0, -1)), new Response("", { status: 404 })];
  await using machine = await windows(() => answers.shift()!);
  const start = await machine.system.npm("start");
  assert.match(start.stderr, /Cannot install SDL2: the download's SHA-256 is .* Put SDL2\.dll/);
  const test = await machine.system.npm("test");
  assert.match(test.stderr, /Cannot install SDL2: the server answered 404/);
  assert.deepEqual([start.status, test.status, existsSync(machine.cache)], [7, 1, false]);
});

systemTest(
  "an SDL2.dll on PATH counts only if it is new enough, and for this processor",
  async () => {
    await using machine = await windows(() => new Response("", { status: 404 }));
    const downloadsWith = async (dll: Uint8Array) => {
      Deno.writeFileSync(join(machine.system.home, "bin/SDL2.dll"), dll);
      await machine.system.npm("start");
      return machine.requests.splice(0).length;
    };
    assert.equal(await downloadsWith(dllFor(0x8664)), 0);
    assert.equal(await downloadsWith(dllFor(0x14c)), 1);
    assert.equal(await downloadsWith(dllFor(0x8664, "SDL_Init")), 1);
  },
);

systemTest("Windows on Arm is told that it needs its own SDL2, which is then used", async () => {
  await using machine = await windows(() => new Response(RELEASE.slice()), "arm64");
  assert.match((await machine.system.npm("start")).stderr, /no official build for arm64/);
  Deno.writeFileSync(join(machine.system.home, "bin/SDL2.dll"), dllFor(0xaa64));
  assert.equal((await machine.system.npm("start")).stderr, "");
  assert.deepEqual(machine.requests, []);
});

systemTest("on macOS Homebrew installs SDL2, after a word, and only if it is missing", async () => {
  using mac = await pretendSystem({ platform: "darwin", commands: { "apt-get": "echo wrong" } });
  const without = await mac.npm("test");
  assert.match(without.stderr, /^Cannot install SDL2: there is no Homebrew.*brew install sdl2\n$/);
  assert.equal(without.status, 1);

  mac.write("bin/brew", '#!/bin/sh\necho "brew ran: $*"\n');
  const { stderr, stdout, status } = await mac.npm("start");
  assert.match(stderr, /^Installing SDL2 with Homebrew[^]*\nbrew ran: install sdl2\n$/);
  assert.deepEqual([status, JSON.parse(stdout).args], [7, []]);

  mac.write("lib/libSDL2-2.0.0.dylib", "");
  assert.equal((await mac.npm("test")).stderr, "");
});
