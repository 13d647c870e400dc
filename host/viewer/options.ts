import type { NoticeKind } from "../common_api.ts";
import type { CameraSettings } from "./camera_rig.ts";
import type { StageOptions } from "./stage.ts";
import type { Surroundings } from "./surroundings.ts";

/** How a viewer shows every model. */
export interface ViewerOptions
  extends CameraSettings, Surroundings, Pick<StageOptions, "ground" | "dimLights" | "strict"> {
  /** Whether a model starts with its first clip playing. Default true. */
  readonly autoplay?: boolean;
  /** When the corner has buttons for the sheet and the keys; by default for a model with warnings. */
  readonly buttons?: "always" | "warnings" | "never";
  /** Shows a message in place of the app's `notify`. It may have several lines. */
  readonly onMessage?: (message: string, kind: NoticeKind) => void;
  /** Shows the title, which names the model, in place of the window's title bar. */
  readonly onTitle?: (title: string) => void;
}
