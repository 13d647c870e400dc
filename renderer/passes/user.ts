/** Runs users' own passes, at the three points of the frame that are open to them. */

import type { Encoder, Rectangle } from "../../rhi/mod.ts";
import { confine } from "../frame/commands.ts";
import type { Frame } from "../frame/state.ts";
import type { Target } from "../frame/targets.ts";
import type { DrawingFrame, Pass, PassFrame } from "../frame/user_pass.ts";
import { PASS_VIEW, PASS_VIEW_STAGES, type ReadyPass } from "../frame/user_setups.ts";
import type { ViewState } from "../frame/view.ts";
import { BindGroup, uniform } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";

type Described = Omit<PassFrame, "encoder">;

export function userBefore(frame: Frame): void {
  for (const { record } of passesAt(frame, "before")) {
    const described = describe(frame.views[0]);
    // Its type takes only a PassFrame, since nothing has been drawn yet.
    frame.commands.encode((encoder) => record({ ...described, encoder } as DrawingFrame));
  }
}

export function userScene(frame: Frame, view: ViewState): void {
  const passes = passesAt(frame, "scene");
  if (passes.length === 0) return;
  const { output: target, viewport } = view.settings;
  const described = describe(view);
  frame.commands.encode((encoder) => {
    for (const { record } of passes) record(drawing(described, encoder, target, viewport));
  }, target);
}

export function userPost(frame: Frame): void {
  passesAt(frame, "post").forEach(({ record }, index) => {
    const { target } = frame.targets.post[index];
    const described = describe(frame.views[0]);
    // A surface is presented only if something was drawn to it, and a pass may draw nothing.
    frame.commands.clear(target, { color: [0, 0, 0, 1] });
    frame.commands.encode((encoder) => record(drawing(described, encoder, target)));
  });
}

function passesAt({ userPasses }: Frame, at: Pass["at"]): ReadyPass[] {
  return userPasses.filter((pass) => pass.at === at);
}

function drawing(
  described: Described,
  encoder: Encoder,
  target: Target,
  viewport?: Rectangle,
): DrawingFrame {
  const color = target.color!;
  const { depth } = target;
  const descriptor = {
    label: "user pass",
    colors: [{ view: color }],
    depth: depth === undefined ? undefined : { view: depth },
  };
  const draw: DrawingFrame["draw"] = (record) =>
    encoder.renderPass(descriptor, (pass) => {
      if (viewport) confine(pass, viewport);
      return record(pass);
    });
  return { ...described, encoder, color, depth, draw };
}

const uniformsOf = onceFor(({ scope }: ViewState) => {
  const buffer = new UniformBuffer(scope, "pass view", [PASS_VIEW]);
  const bindings = [uniform(buffer.parts[0].range)];
  return { buffer, group: new BindGroup(scope, "pass view", PASS_VIEW_STAGES, () => bindings) };
});

function describe(state: ViewState): Described {
  const { frustum, world, settings: { camera, viewport } } = state;
  const { time } = world.scene;
  const delta = time - world.lastTime;
  const relativeToClip = frustum.matrix.slice();
  const clipToRelative = Float64Array.from(frustum.inverse());
  const worldToClip = frustum.matrix.slice();
  for (let row = 0; row < 4; row++) {
    frustum.eye.forEach((at, axis) => worldToClip[12 + row] -= relativeToClip[4 * axis + row] * at);
  }

  const { buffer, group } = uniformsOf(state);
  const { floats } = buffer.parts[0];
  const { at } = PASS_VIEW;
  floats.set(worldToClip, at.world_to_clip);
  floats.set(relativeToClip, at.relative_to_clip);
  floats.set(clipToRelative, at.clip_to_relative);
  floats.set([viewport.x, viewport.y, viewport.width, viewport.height], at.viewport);
  floats.set(frustum.eye, at.eye);
  floats[at.time] = time;
  floats[at.delta] = delta;
  buffer.upload();
  const bindGroup = group.handle;
  const view = { camera, viewport, worldToClip, relativeToClip, clipToRelative, bindGroup };
  return { view, time, delta };
}
