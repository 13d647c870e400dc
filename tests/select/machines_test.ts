/** Adapter lists from public bug reports, each with the choice that the policy must make. */

import { parseSavedReport, selectAdapter } from "../../select/mod.ts";
import { assert } from "../support/assert.ts";
import amdDesktopTwoRadv from "./machines/amd-desktop-two-radv.json" with { type: "text" };
import arcA750ThreeApis from "./machines/arc-a750-three-apis.json" with { type: "text" };
import gt635mDx12Only from "./machines/gt-635m-dx12-only.json" with { type: "text" };
import haswellSoftwareListedFirst from "./machines/haswell-software-listed-first.json" with {
  type: "text",
};
import hybridX11OnlyAdapterFails from "./machines/hybrid-x11-only-adapter-fails.json" with {
  type: "text",
};
import intelAmdHybridLaptop from "./machines/intel-amd-hybrid-laptop.json" with { type: "text" };
import intelMacIrisPro from "./machines/intel-mac-iris-pro.json" with { type: "text" };
import irisXeNativePlusLayered from "./machines/iris-xe-native-plus-layered.json" with {
  type: "text",
};
import raspberryPi4 from "./machines/raspberry-pi-4.json" with { type: "text" };
import renoirLacksFeatures from "./machines/renoir-lacks-features.json" with { type: "text" };
import twinArcB580 from "./machines/twin-arc-b580.json" with { type: "text" };
import warpPosingAsIntegrated from "./machines/warp-posing-as-integrated.json" with {
  type: "text",
};

const MACHINES = {
  amdDesktopTwoRadv,
  arcA750ThreeApis,
  gt635mDx12Only,
  haswellSoftwareListedFirst,
  hybridX11OnlyAdapterFails,
  intelAmdHybridLaptop,
  intelMacIrisPro,
  irisXeNativePlusLayered,
  raspberryPi4,
  renoirLacksFeatures,
  twinArcB580,
  warpPosingAsIntegrated,
};

for (const [machine, json] of Object.entries(MACHINES)) {
  Deno.test(`${machine} gives the expected choice in each mode`, () => {
    for (const gpu of ["high-performance", "low-power"]) {
      const { adapters, selected, fellBack, software } = selectAdapter(parseSavedReport(json), {
        gpu,
      });
      const { fingerprint, name } = adapters[selected ?? -1] ?? {};
      const choice = selected === null ? null : { fingerprint, name, fellBack, software };
      assert.deepEqual(choice, JSON.parse(json).expected[gpu]);
    }
  });
}
