import type { RenderTexture } from "../../scene/render_texture.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Resources } from "../resources/resources.ts";
import type { ImageCopy } from "../resources/textures.ts";
import type { ShadowMap } from "../shadows/shadow_map.ts";
import type { World } from "../world/world.ts";
import type { Commands } from "./commands.ts";
import type { Overlay } from "./options.ts";
import type { Scratch } from "./target_pool.ts";
import type { OutputTargets } from "./targets.ts";
import type { ReadyPass } from "./user_setups.ts";
import type { ViewState } from "./view.ts";

/** A render texture that is drawn in this frame. */
export interface DrawnTexture {
  readonly texture: RenderTexture;
  readonly view: ViewState;
  /** Where the view's colours end up. */
  readonly picture: Scratch;
  /** What materials sample. */
  readonly copy: ImageCopy;
}

/** One frame, as its passes see it. Every buffer that they share has its final size. */
export interface Frame {
  /** The renderer's own scope. */
  readonly scope: Scope;
  readonly resources: Resources;
  /** Where passes put their work. */
  readonly commands: Commands;
  /** The frame's own scene comes first. */
  readonly worlds: readonly World[];
  /** Each after those that it shows. */
  readonly textures: readonly DrawnTexture[];
  /** The views on the output that have any pixels. */
  readonly views: readonly ViewState[];
  /** Those that are out of date, each under the first view that reads it. */
  readonly shadowMaps: ReadonlyMap<ViewState, readonly ShadowMap[]>;
  readonly targets: OutputTargets;
  readonly userPasses: readonly ReadyPass[];
  readonly overlays: readonly Overlay[];
}
