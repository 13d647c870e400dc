/** The interface's cost over WebGPU. Arguments: `draws`, `churn`, or none for both. */

import { openDevice } from "@gantry/gantry/device";
import { judge } from "../command.ts";
import { BUFFERS, churnBuffers } from "./churn.ts";
import { compareDraws, DRAWS } from "./draws.ts";

const MAX_RATIO = 1.15;
/** Under this, no draw can have allocated: the smallest object takes more. */
const MAX_BYTES_PER_DRAW = 1;
/** Growth after the first fifth, as a share of the memory then. */
const MAX_GROWTH = 0.1;

const parts = Deno.args.length > 0 ? Deno.args : ["draws", "churn"];
if (parts.some((part) => part !== "draws" && part !== "churn")) {
  console.error("Usage: bench/rhi/main.ts [draws] [churn]");
  Deno.exit(2);
}

using gpu = await openDevice();
console.log(gpu.selection.reason);

if (parts.includes("draws")) {
  const { direct, rhi } = await compareDraws(gpu.device);
  console.log(`\n${DRAWS} x (setBindGroup, setVertexBuffer, drawIndexed), medians:`);
  for (const [name, key] of [["calls", "recordMs"], ["whole frame", "frameMs"]] as const) {
    const ratio = (rhi[key] / direct[key]).toFixed(2);
    const times = `WebGPU ${direct[key].toFixed(2)} ms, interface ${rhi[key].toFixed(2)} ms`;
    console.log(`  ${name}: ${times}, ${ratio}x`);
  }
  console.log(
    `  heap growth in the calls: WebGPU ${direct.heapBytes} B, interface ${rhi.heapBytes} B`,
  );
  judge(`a frame costs at most ${MAX_RATIO}x`, rhi.frameMs <= direct.frameMs * MAX_RATIO);
  judge("nothing is allocated per draw", rhi.heapBytes < DRAWS * MAX_BYTES_PER_DRAW);
}

if (parts.includes("churn")) {
  console.log(`\n${BUFFERS} buffers created and released; resident MB at each tenth:`);
  // Small buffers are reused. Large ones leave their wrappers to the garbage collector.
  for (const smallest of [256, 65536]) {
    const megabytes = await churnBuffers(gpu.device, smallest);
    console.log(`  from ${smallest} B: ${megabytes.map(Math.round).join(" ")}`);
    judge(
      `memory is flat from ${smallest} B`,
      Math.max(...megabytes.slice(2)) <= megabytes[1] * (1 + MAX_GROWTH),
    );
  }
}
