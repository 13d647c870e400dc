import type { AnyHandle, Device } from "../../rhi/mod.ts";
import { GpuBuffer } from "../../scene/gpu_buffer.ts";
import { layoutOf } from "../gpu/bind_group.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct } from "../gpu/struct.ts";
import type { Resources } from "../resources/resources.ts";
import { DEPTH_FORMAT, type OutputTargets, type PostStage } from "./targets.ts";
import type { DrawingFrame, Pass, PostSetup } from "./user_pass.ts";

/** Users' shaders are written against this, so fields may only be added, at its end. */
export const PASS_VIEW = struct("PassView", {
  world_to_clip: "mat4x4f",
  relative_to_clip: "mat4x4f",
  clip_to_relative: "mat4x4f",
  viewport: "vec4f",
  eye: "vec3f",
  time: "f32",
  delta: "f32",
});

export const PASS_VIEW_STAGES = ["vertex", "fragment", "compute"] as const;

const VIEW_WGSL = `\n${PASS_VIEW.wgsl}@group(0) @binding(0) var<uniform> view: PassView;\n`;

/** A user's pass that has been set up for this frame's targets. */
export interface ReadyPass {
  readonly at: Pass["at"];
  readonly record: (frame: DrawingFrame) => void;
  /** The program's buffers that it has asked for, and so may write. */
  readonly buffers: readonly GpuBuffer[];
}

interface Setup extends ReadyPass {
  readonly scope: Scope;
  /** What it was set up for. */
  readonly conditions: readonly unknown[];
}

/** Sets users' passes up, and again when what they were set up for has changed. */
export class UserSetups {
  readonly #setups = new Map<Pass, Setup>();

  constructor(private readonly resources: Resources) {}

  sync(passes: readonly Pass[], targets: OutputTargets): ReadyPass[] {
    for (const pass of this.#setups.keys()) if (!passes.includes(pass)) this.#tearDown(pass);
    const { width, height, format, depth } = targets.scene;
    let postIndex = 0;
    return passes.map((pass) => {
      const stage = pass.at === "post" ? targets.post[postIndex++] : undefined;
      const inputs = stage ? [stage.source, depth] : [];
      const conditions = [width, height, format.colorFormat, format.samples, ...inputs];
      const known = this.#setups.get(pass);
      const isCurrent = known?.conditions.every((value, index) => value === conditions[index]);
      if (known && isCurrent && !known.scope.disposed) return known;
      this.#tearDown(pass);
      const setup = this.#setUp(pass, targets, stage, conditions);
      this.#setups.set(pass, setup);
      return setup;
    });
  }

  #setUp(
    pass: Pass,
    { scene }: OutputTargets,
    stage: PostStage | undefined,
    conditions: readonly unknown[],
  ): Setup {
    const { resources } = this;
    const buffers: GpuBuffer[] = [];
    const scope = resources.scope.branch();
    const context: Omit<PostSetup, "picture" | "depth"> = {
      device: owning(scope),
      width: scene.width,
      height: scene.height,
      colorFormat: scene.format.colorFormat!,
      depthFormat: DEPTH_FORMAT,
      samples: scene.format.samples,
      viewLayout: layoutOf(scope, "pass view", [
        { binding: 0, kind: "uniform", stages: PASS_VIEW_STAGES },
      ]),
      viewWgsl: VIEW_WGSL,
      buffer(buffer) {
        if (!(buffer instanceof GpuBuffer)) {
          throw new TypeError("Cannot find that: give a GpuBuffer");
        }
        if (!buffers.includes(buffer)) {
          resources.buffers.acquire(buffer);
          buffers.push(buffer);
        }
        return resources.buffers.copyOf(buffer);
      },
    };
    try {
      let record: ReadyPass["record"];
      if (pass.at === "post") {
        const inputs = { picture: stage!.source, depth: scene.depth! };
        for (const view of Object.values(inputs)) scope.dependOn(view);
        record = pass.setup({ ...context, ...inputs });
      } else record = pass.setup(context);
      if (typeof record !== "function") {
        throw new TypeError(
          "Cannot run a pass: its setup must return the function that records it",
        );
      }
      return { at: pass.at, record, scope, conditions, buffers };
    } catch (error) {
      this.#release({ scope, buffers });
      throw error;
    }
  }

  #tearDown(pass: Pass): void {
    const setup = this.#setups.get(pass);
    if (setup) this.#release(setup);
    this.#setups.delete(pass);
  }

  #release({ scope, buffers }: Pick<Setup, "scope" | "buffers">): void {
    scope.dispose();
    for (const buffer of buffers) this.resources.buffers.release(buffer);
  }
}

/** The scope's device, but whatever is created through it belongs to the scope. */
function owning(scope: Scope): Device {
  return new Proxy(scope.device, {
    get(device, name: keyof Device): unknown {
      const member: unknown = device[name];
      if (typeof member !== "function") return member;
      return (...args: unknown[]): unknown => {
        const result = member.apply(device, args);
        if (String(name).startsWith("create")) scope.own(result as AnyHandle);
        // The device has checked the call; this only makes the scope forget the handle.
        else if (name === "release") scope.release(args[0] as AnyHandle);
        return result;
      };
    },
  });
}
