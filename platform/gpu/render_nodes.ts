/** Linux's render nodes, one for each GPU that the kernel drives. */

import { LIBC, loadLibc } from "../ffi/libc.ts";
import { cString } from "../ffi/struct.ts";
import { type Driver, fileName } from "./drivers.ts";

const FIRST_NODE = 128;
const NODE_COUNT = 64;

/** A render node, and whether this user may open it. */
interface RenderNode {
  readonly path: string;
  readonly usable: boolean;
}

/** The nodes that exist. It needs FFI, since Deno's file API keeps /dev for `--allow-all`. */
export function renderNodes(): RenderNode[] {
  const libc = loadLibc();
  const may = (path: string, mode: number): boolean => libc?.access(cString(path), mode) === 0;
  if (!may("/dev/dri", LIBC.F_OK)) return [];
  return Array.from({ length: NODE_COUNT }, (_, n) => `/dev/dri/renderD${FIRST_NODE + n}`)
    .filter((path) => may(path, LIBC.F_OK))
    .map((path) => ({ path, usable: may(path, LIBC.R_OK | LIBC.W_OK) }));
}

/** Whether a driver is one of the system's Mesa drivers that find GPUs only among render nodes. */
export function needsRenderNode({ manifest, library = "" }: Driver): boolean {
  return Deno.build.os === "linux" && manifest.startsWith("/usr/share/") &&
    /^libvulkan_(radeon|intel|intel_hasvk|nouveau|asahi|panfrost|broadcom)\.so$/
      .test(fileName(library));
}
