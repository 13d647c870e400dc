/** The parts of the renderer that a frame can do without. Nothing else imports them outright. */

import * as ambientOcclusion from "../passes/ambient_occlusion.ts";
import * as overlays from "../passes/overlay.ts";
import * as debugViews from "../shading/debug_view.ts";
import * as deformation from "./deformation.ts";
import * as hdr from "./hdr.ts";
import * as largeWorlds from "./large_worlds.ts";
import * as lighting from "./lighting.ts";
import * as shadows from "./shadows.ts";
import * as userPasses from "./user_passes.ts";

export const ALL_FEATURES = {
  ambientOcclusion,
  debugViews,
  deformation,
  hdr,
  largeWorlds,
  lighting,
  overlays,
  shadows,
  userPasses,
};

/** Those that a renderer has. It may gain more between frames, and never loses one. */
export type Features = Partial<typeof ALL_FEATURES>;
