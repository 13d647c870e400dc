import type { Rectangle } from "../../rhi/mod.ts";
import { describeFrustum, describeViewer, type DrawnView, viewGroup } from "../frame/drawn_view.ts";
import type { Target } from "../frame/targets.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import type { Scope } from "../gpu/scope.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import type { MaterialPipelines } from "../shading/pipelines.ts";
import { MARKS, VIEW } from "../shading/structs.ts";
import { DrawList } from "../world/draw_list.ts";
import type { DrawContext } from "../world/draws.ts";
import { Frustum, type FrustumShape } from "../world/frustum.ts";
import type { World } from "../world/world.ts";
import { MAP_FORMAT } from "./depth_layers.ts";

/** A light's view of a world's casters, and the tile of the depth texture that holds it. */
export class ShadowMap implements DrawnView {
  readonly frustum = new Frustum();
  readonly list: DrawList;
  readonly group: BindGroup;
  settings!: DrawnView["settings"];
  layer = 0;
  tile!: Rectangle;
  /** How far from the camera it serves. */
  reach = Infinity;
  /** What holds its picture, while that is up to date. */
  drawnOn: Target | undefined;
  /** Whether its casters may have been drawn with levels of detail. */
  #isSimplified = false;
  readonly #uniforms: UniformBuffer;
  readonly #context: DrawContext;
  readonly #sunContext: DrawContext;

  constructor(readonly scope: Scope, world: World, pipelines: MaterialPipelines) {
    this.#uniforms = new UniformBuffer(scope, "shadow map", [VIEW]);
    this.list = new DrawList(scope, world);
    this.group = viewGroup(scope, "shadow map", this.#uniforms.parts[0].range, world);
    this.#context = {
      pipelines,
      format: MAP_FORMAT,
      lighting: { environment: false, shadows: false },
      viewGroup: this.group,
      lightGroup: undefined,
    };
    this.#sunContext = { ...this.#context, isFromOutside: true };
    this.frustum.skippedMarks = MARKS.castsNoShadow;
  }

  get context(): DrawContext {
    return this.frustum.orthographic ? this.#sunContext : this.#context;
  }

  /** Only cascades use occlusion culling. Other lights have more maps, each with fewer casters. */
  get skipsHidden(): boolean {
    return this.list.world.skipsHidden && this.frustum.orthographic;
  }

  /** Gives it a new picture to take. It leaves out casters beyond `range`. */
  aim(shape: FrustumShape, layer: number, tile: Rectangle, range = Infinity): void {
    this.frustum.set(shape, true);
    if (range < Infinity) this.frustum.cullBeyond(range);
    this.layer = layer;
    this.tile = tile;
    this.reach = Infinity;
    this.drawnOn = undefined;
  }

  /** Whether the target holds its picture, in as much detail as this frame asks for. */
  isCurrentOn(target: Target): boolean {
    return this.drawnOn === target && (this.list.world.pool.usesLevels || !this.#isSimplified);
  }

  /** Readies it to be drawn in this frame, for the shadows that `camera` sees. */
  prepare(target: Target, camera: Frustum): void {
    const { frustum, list, tile } = this;
    const [uniforms] = this.#uniforms.parts;
    const { pool } = list.world;
    this.drawnOn = undefined;
    this.#isSimplified = pool.usesLevels && !pool.isEmpty;
    this.settings = { target, viewport: tile };
    describeFrustum(uniforms, frustum, tile);
    describeViewer(uniforms, camera, frustum.eye);
    uniforms.floats[VIEW.at.time] = list.world.scene.time;
    this.#uniforms.upload();
    list.sync(frustum);
  }
}
