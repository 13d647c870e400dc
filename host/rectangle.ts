import type { Rectangle } from "../rhi/mod.ts";

/** The left and top edges are inside, and the right and bottom ones outside. */
export function contains(area: Rectangle, x: number, y: number): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
