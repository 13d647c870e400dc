/** Linux's render nodes, one for each GPU that the kernel drives. */

import { cString } from "../ffi/struct.ts";
import { type Driver, fileName } from "./drivers.ts";

const FIRST_NODE = 128;
const NODE_COUNT = 64;
const ACCESS = { exists: 0, readAndWrite: 6 } as const;

/** A render node, and whether this user may open it. */
export interface RenderNode {
  readonly path: string;
  readonly usable: boolean;
}

/** The nodes that exist. It needs FFI, since Deno's file API keeps /dev for `--allow-all`. */
export function renderNodes(): RenderNode[] {
  if (Deno.build.os !== "linux") return [];
  const libc = Deno.dlopen("libc.so.6", {
    access: { parameters: ["buffer", "i32"], result: "i32" },
  });
  const may = (path: string, mode: number): boolean => !libc.symbols.access(cString(path), mode);
  const nodes = Array.from({ length: NODE_COUNT }, (_, n) => `/dev/dri/renderD${FIRST_NODE + n}`)
    .filter((path) => may(path, ACCESS.exists))
    .map((path) => ({ path, usable: may(path, ACCESS.readAndWrite) }));
  libc.close();
  return nodes;
}

/** Whether a driver is one of the system's Mesa drivers that finds its GPUs only among the render nodes. */
export function needsRenderNode({ manifest, library = "" }: Driver): boolean {
  return Deno.build.os === "linux" && manifest.startsWith("/usr/share/") &&
    /^libvulkan_(radeon|intel|intel_hasvk|nouveau|asahi|panfrost|broadcom)\.so$/
      .test(fileName(library));
}
