/** Opens a window, waits for its GPU three times and closes it. Each line of input repeats that. */

import { openDevice } from "../../../host/device.ts";

async function openAndClose(): Promise<void> {
  using gpu = await openDevice({ window: { title: "Waits", width: 64, height: 48 } });
  console.log(`idle ${Array.from({ length: 3 }, () => gpu.safeWait!())}`);
}

await openAndClose();
for await (const _line of Deno.stdin.readable) await openAndClose();
