import type { BufferRange, Rectangle } from "../../rhi/mod.ts";
import { scale, subtract, type Vec3 } from "../../scene/vector.ts";
import { BindGroup, readable, uniform } from "../gpu/bind_group.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Words } from "../gpu/struct.ts";
import { VIEW } from "../shading/structs.ts";
import type { DrawList } from "../world/draw_list.ts";
import type { DrawContext } from "../world/draws.ts";
import type { Frustum } from "../world/frustum.ts";
import type { World } from "../world/world.ts";
import type { Target } from "./targets.ts";

/**
 * What it takes to cull and draw a world's objects. Both a camera's view and a shadow map are one.
 */
export interface DrawnView {
  readonly frustum: Frustum;
  readonly list: DrawList;
  /** Group 0. */
  readonly group: BindGroup;
  readonly context: DrawContext;
  readonly settings: { readonly target: Target; readonly viewport: Rectangle };
}

/** Group 0: a `View` struct, and the world's objects. */
export function viewGroup(scope: Scope, label: string, view: BufferRange, world: World): BindGroup {
  return new BindGroup(scope, label, ["vertex", "fragment", "compute"], () => [
    uniform(view),
    readable(world.records.binding("objects")),
  ]);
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
  describeViewer(words, frustum, frustum.eye);
  floats.set([viewport.x, viewport.y], at.origin);
  floats.set([viewport.width, viewport.height], at.size);
}

/** Says where the camera is, in a view from `eye`. */
export function describeViewer({ floats }: Words, camera: Frustum, eye: Vec3): void {
  const { orthographic, forward } = camera;
  const viewer = orthographic ? [...scale(forward, -1), 0] : [...subtract(camera.eye, eye), 1];
  floats.set(viewer, VIEW.at.viewer);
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
