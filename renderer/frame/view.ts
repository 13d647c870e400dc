import type { Rectangle, Rgba } from "../../rhi/mod.ts";
import { TONE_MAPPINGS } from "../../scene/camera_modes.ts";
import type { Camera, Color } from "../../scene/mod.ts";
import type { ClipPlane } from "../../scene/render_texture.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { scale } from "../../scene/vector.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import { KeyedMap } from "../gpu/keyed_map.ts";
import { formatParts, type TargetFormat } from "../gpu/pipelines.ts";
import type { Scope } from "../gpu/scope.ts";
import { UniformBuffer, type UniformPart } from "../gpu/uniform_buffer.ts";
import type { MaterialPipelines } from "../shading/pipelines.ts";
import { LIGHTING, VIEW } from "../shading/structs.ts";
import type { LightingFeatures } from "../shading/variant.ts";
import { DrawList } from "../world/draw_list.ts";
import type { DrawContext } from "../world/draws.ts";
import { Frustum } from "../world/frustum.ts";
import type { World } from "../world/world.ts";
import { describeFrustum, type DrawnView, viewGroup } from "./drawn_view.ts";
import { BloomSwitch, isReadyFor, lightingFor } from "./lighting_change.ts";
import type { Target } from "./targets.ts";
import { type LightGroupFeatures, ViewLights } from "./view_lights.ts";
import type { ViewTextures } from "./view_targets.ts";

/** What a view shows in this frame, and where. */
export interface ViewSettings {
  readonly camera: Camera;
  /** Where its objects are drawn: `output`, or the HDR target. */
  readonly target: Target;
  readonly output: Target;
  readonly textures: ViewTextures;
  readonly viewport: Rectangle;
  /** Whether it is the first view on its output. */
  readonly isFirst: boolean;
  /** Whether it is drawn over a part of an earlier view. */
  readonly isOverlaid?: boolean;
  /** Covers what is under the view. */
  readonly background: Color | undefined;
  readonly clip?: ClipPlane;
  readonly culling: boolean;
  readonly mayLag: boolean;
}

type ContextKey = Pick<DrawContext, "format" | "lighting">;

function contextParts({ format, lighting }: ContextKey): unknown[] {
  const { environment, ambientOcclusion, shadows, debugView } = lighting;
  return [...formatParts(format), environment, ambientOcclusion, shadows, debugView];
}

/** A camera's view of a world, with what the GPU keeps for it from frame to frame. */
export class ViewState implements DrawnView {
  readonly frustum = new Frustum();
  readonly bloomSwitch = new BloomSwitch();
  readonly list: DrawList;
  readonly lights: ViewLights;
  /** Group 0. */
  readonly group: BindGroup;
  settings!: ViewSettings;
  /** How its materials are drawn in this frame. */
  context!: DrawContext;
  /** Whether its shadows were just turned on, and wait for the pipelines that draw their maps. */
  awaitsShadows = false;
  readonly #uniforms: UniformBuffer;
  readonly #contexts = new KeyedMap<ContextKey, DrawContext>(contextParts);

  constructor(
    readonly scope: Scope,
    readonly world: World,
    private readonly pipelines: MaterialPipelines,
    features: LightGroupFeatures,
  ) {
    this.#uniforms = new UniformBuffer(scope, "view", [VIEW, LIGHTING]);
    const [view, lighting] = this.#uniforms.parts;
    this.list = new DrawList(scope, world);
    this.lights = new ViewLights(scope, lighting, features);
    this.group = viewGroup(scope, "view", view.range, world);
  }

  /** Whether this frame uses occlusion culling, which needs readable depth. */
  get skipsHidden(): boolean {
    const { culling, output } = this.settings;
    return this.world.skipsHidden && culling && output.keepsDepth === true;
  }

  sync(settings: ViewSettings): void {
    const { frustum } = this;
    const { camera, viewport, clip } = this.settings = settings;
    frustum.update(camera, viewport.width / viewport.height, settings.culling);
    if (clip) frustum.clipAt(clip);
    this.#describe(this.#uniforms.parts[0]);
    this.lights.sync(this.world.scene, frustum, settings.textures);
    this.#uniforms.upload();
    this.list.sync(frustum);
    this.#chooseContext();
  }

  #describe(uniforms: UniformPart): void {
    const { floats, integers } = uniforms;
    const { frustum, world, settings: { camera, viewport, background } } = this;
    const { at } = VIEW;
    describeFrustum(uniforms, frustum, viewport);
    floats[at.exposure] = camera.exposure;
    integers[at.tone_mapping] = TONE_MAPPINGS.indexOf(camera.toneMapping);
    // Otherwise the passing time alone would cost a still frame an upload.
    if (world.usesTime) floats[at.time] = world.scene.time;
    floats[at.bloom] = camera.bloom;
    floats.set(background ? [...background, 1] : backgroundOf(world.scene), at.backdrop);
  }

  #chooseContext(): void {
    const { camera, target, output, textures, mayLag } = this.settings;
    const last: DrawContext | undefined = this.context;
    const lighting = lightingFor(this.world.scene, camera, textures, last?.lighting);
    const wanted = this.#contextFor(target.format, lighting);
    const asBefore = last ? this.#contextFor(target.format, last.lighting) : wanted;
    const canWait = mayLag && asBefore !== wanted;
    this.context = canWait && !isReadyFor(this.list, wanted) ? asBefore : wanted;
    this.awaitsShadows = mayLag && (this.awaitsShadows || last?.lighting.shadows === false);
    if (this.bloomSwitch.isWaiting && this.context === wanted) {
      const format = target === output ? { ...output.format, isHdr: true } : output.format;
      this.bloomSwitch.isReady = isReadyFor(this.list, this.#contextFor(format, lighting));
    }
  }

  #contextFor(format: TargetFormat, lighting: LightingFeatures): DrawContext {
    return this.#contexts.obtain({ format, lighting }, () => ({
      format,
      lighting,
      pipelines: this.pipelines,
      viewGroup: this.group,
      lightGroup: this.lights.createGroup(lighting, format.isHdr),
    }));
  }
}

/** Multiplied by its alpha, as all colours in a target are. */
export function backgroundOf({ background, backgroundAlpha }: SceneContents): Rgba {
  return [...scale(background, backgroundAlpha), backgroundAlpha];
}
