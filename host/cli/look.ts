/** The flags that say how a scene is lit and looked at. */

import { DEBUG_VIEWS, TONE_MAPPINGS } from "../../scene/camera_modes.ts";
import type { DebugView, ToneMapping, Vec3 } from "../../scene/mod.ts";
import type { Side } from "../framing.ts";
import { wrongCall } from "./error.ts";
import { choice, type Flags, numbers } from "./flag_values.ts";

const DEGREE = Math.PI / 180;
/** Coordinates and exposures must stay finite on the GPU. */
const MAX_VALUE = 1e30;
const NO_FIRST_CLIP = ["animation", "frames", "headless", "self-test", "output"] as const;

/** Angles are in radians. What is undefined is left to the scene or the viewer. */
export interface Look {
  readonly eye?: Vec3;
  readonly target?: Vec3;
  readonly side?: Side;
  readonly fovY?: number;
  readonly exposure?: number;
  readonly toneMapping?: ToneMapping;
  readonly debugView?: DebugView;
  readonly ground?: boolean;
  readonly strict?: boolean;
  /** As typed. */
  readonly environment?: string;
  /** As typed. */
  readonly background?: string;
  /** As typed. */
  readonly variant?: string;
  /** As typed. */
  readonly animation?: string;
  /** The second of the clip that the first frame shows. */
  readonly time?: number;
  /** Whether a window plays a model's first clip, since none is named and no frames are counted. */
  readonly playsFirstClip?: boolean;
}

export function parseLook(flags: Flags): Look {
  const point = (flag: "eye" | "target"): Vec3 | undefined =>
    numbers<Vec3>(
      flags,
      flag,
      3,
      "three numbers, such as 0,1.5,4",
      (values) => values.every((value) => Math.abs(value) < MAX_VALUE),
    );
  const eye = point("eye");
  const target = point("target");
  const angles = "two angles in degrees, the second from -90 to 90, such as 30,20";
  const orbit = numbers(flags, "orbit", 2, angles, ([, up]) => Math.abs(up) <= 90);
  const fov = numbers(
    flags,
    "fov",
    1,
    "degrees from 0.01 to 179",
    ([it]) => it >= 0.01 && it <= 179,
  );
  const exposure = numbers(
    flags,
    "exposure",
    1,
    "a factor of at least 0, such as 1.5",
    ([it]) => it >= 0 && it < MAX_VALUE,
  );
  const seconds = "seconds of at least 0, such as 1.5";
  const time = numbers(flags, "time", 1, seconds, ([it]) => it >= 0 && it < MAX_VALUE);
  if (eye && orbit) wrongCall("Cannot use --orbit with --eye: drop one of them.");
  if (eye && target && eye.every((value, axis) => value === target[axis])) {
    wrongCall("Cannot look from --eye at a --target in the same place: move one of them.");
  }
  return {
    eye,
    target,
    side: orbit && { azimuth: orbit[0] * DEGREE, elevation: orbit[1] * DEGREE },
    fovY: fov && fov[0] * DEGREE,
    exposure: exposure?.[0],
    toneMapping: choice(flags, "tone-mapping", TONE_MAPPINGS),
    debugView: flags.has("debug-view") ? choice(flags, "debug-view", DEBUG_VIEWS) : undefined,
    ground: flags.has("ground"),
    strict: flags.has("strict"),
    environment: flags.get("environment"),
    background: flags.get("background"),
    variant: flags.get("variant"),
    animation: flags.get("animation"),
    time: time?.[0],
    playsFirstClip: !NO_FIRST_CLIP.some((flag) => flags.has(flag)),
  };
}
