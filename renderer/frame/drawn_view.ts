import type { Rectangle } from "../../rhi/mod.ts";
import type { Vec3 } from "../../scene/mod.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import type { Words } from "../gpu/struct.ts";
import { VIEW } from "../shading/structs.ts";
import type { DrawList } from "../world/draw_list.ts";
import type { DrawContext } from "../world/draws.ts";
import type { Frustum } from "../world/frustum.ts";
import type { Target } from "./targets.ts";

/** What it takes to cull and draw a world's objects. A camera's view has it, and a shadow map. */
export interface DrawnView {
  readonly frustum: Frustum;
  readonly list: DrawList;
  /** Group 0. */
  readonly group: BindGroup;
  readonly context: DrawContext;
  readonly settings: { readonly target: Target; readonly viewport: Rectangle };
}

const eyeBits = new Float64Array(3);
const eyeWords = new Uint32Array(eyeBits.buffer);

/** Fills in what a `View` struct says of a frustum and its viewport. */
export function describeFrustum(words: Words, frustum: Frustum, viewport: Rectangle): void {
  const { floats, integers } = words;
  const { at } = VIEW;
  floats.set(frustum.matrix, at.relative_to_clip);
  describeEye(words, frustum.eye);
  floats.set(frustum.forward, at.forward);
  floats.set(frustum.planes, at.planes);
  floats[at.orthographic] = Number(frustum.orthographic);
  integers[at.skipped_marks] = frustum.skippedMarks;
  floats.set([viewport.x, viewport.y], at.origin);
  floats.set([viewport.width, viewport.height], at.size);
}

function describeEye({ floats, integers }: Words, eye: Vec3): void {
  const { at } = VIEW;
  eyeBits.set(eye);
  for (let axis = 0; axis < 3; axis++) {
    integers[at.eye_low + axis] = eyeWords[2 * axis];
    integers[at.eye_high + axis] = eyeWords[2 * axis + 1];
  }
  floats.set(eye, at.eye);
}
