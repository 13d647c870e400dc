/**
 * `generate.ts TRIANGLES OUT.glb`. It is a separate program because child processes inherit their
 * parent's peak memory, which would hide their own.
 */

import { terrainGlb } from "../../tests/support/gltf.ts";

await Deno.writeFile(Deno.args[1], terrainGlb(Number(Deno.args[0])));
