/**
 * `generate.ts TRIANGLES OUT.glb`. It is a program of its own because a process hands its peak
 * memory down to those that it starts, which would hide theirs.
 */

import { terrainGlb } from "../../tests/support/gltf.ts";

await Deno.writeFile(Deno.args[1], terrainGlb(Number(Deno.args[0])));
