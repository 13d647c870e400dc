import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { pretendSystem } from "./pretend_system.ts";

function debianWithout(missing: string[], { installStatus = 0 } = {}) {
  return pretendSystem({
    commands: {
      "dpkg-query": `case " ${missing.join(" ")} " in *" $3 "*) exit 1;; esac; echo installed`,
      "apt-get": `echo "apt-get ran: $*"; exit ${installStatus}`,
      "sudo": 'exec "$@"',
    },
  });
}

systemTest("npm start passes on its arguments, folder and status, and adds no output", async () => {
  using machine = await debianWithout(["xvfb"]);
  const args = ["my $model's.glb", "--gpu", "name:RTX *", "--help"];
  const { status, stdout, stderr } = await machine.npm("start", "--", ...args);
  assert.deepEqual([status, JSON.parse(stdout), stderr], [7, { args, typedIn: machine.cwd }, ""]);
});

systemTest("npm test installs only what is missing, and says so first", async () => {
  using machine = await debianWithout(["libsdl2-2.0-0", "xvfb"]);
  const { status, stdout, stderr } = await machine.npm("test");
  assert.match(stderr, /^Installing .*: libsdl2-2.0-0 xvfb\n/);
  assert.match(
    stderr,
    /apt-get ran: update\n[^]*apt-get ran: install (--\S+ )+libsdl2-2.0-0 xvfb\n/,
  );
  assert.deepEqual([status, JSON.parse(stdout).args], [7, []]);
});

systemTest(
  "a failed install gives the command, and stops the tests but not the program",
  async () => {
    using machine = await debianWithout(["libvulkan1"], { installStatus: 100 });
    const [start, test] = [await machine.npm("start"), await machine.npm("test")];
    for (const { stderr } of [start, test]) assert.match(stderr, /Cannot install .* libvulkan1\n/);
    assert.deepEqual([start.status, test.status, test.stdout], [7, 1, ""]);
  },
);
