/** Prints the tick of the chosen GPU's clock, or null if its device has no timestamps. */

import { GpuPicker } from "../../../platform/mod.ts";

const picker = new GpuPicker({ gpu: Deno.args[0], optionalFeatures: ["timestamp-query"] });
const { device, timestampPeriod } = await picker.open();
console.log(JSON.stringify(device.features.has("timestamp-query") ? timestampPeriod : null));
