/** Every key of the viewer. The list that it shows is made from this table. */

import type { DebugView } from "../common_api.ts";
import {
  changeClip,
  changeVariant,
  nextCamera,
  playOrPause,
  scaleExposure,
  type Showing,
  stepClip,
  toggleTurntable,
  toggleView,
  VIEW_NAMES,
} from "./actions.ts";
import type { Page } from "./sheet.ts";

/** What keys need beyond what is shown. */
export interface KeyTarget extends Showing {
  togglePage(page: Page): void;
  /** Gives the name of the new one. */
  changeBackground(): string;
}

interface Key {
  /** As `shortcutOf` names them. The list shows the first. */
  readonly keys: readonly string[];
  readonly help: string;
  /** Whether holding it does it again. */
  readonly repeats?: boolean;
  /** Gives a line to show, if there is something to say. `way` is -1 with Shift. */
  act(target: KeyTarget, way: 1 | -1): string | void;
}

const viewKey = (key: string, view: DebugView): Key => ({
  keys: [key],
  help: VIEW_NAMES[view],
  act: (target) => toggleView(target, view),
});

export const KEYS: readonly Key[] = [
  { keys: ["f"], help: "Frame the model", act: ({ rig }) => rig.frame() },
  { keys: ["t"], help: "Turntable", act: toggleTurntable },
  { keys: ["c"], help: "Next camera", act: nextCamera },
  { keys: [" "], help: "Play or pause", act: playOrPause },
  { keys: ["."], help: "Step forward", repeats: true, act: (target) => stepClip(target, 1) },
  { keys: [","], help: "Step back", repeats: true, act: (target) => stepClip(target, -1) },
  { keys: ["a"], help: "Next clip (Shift: back)", act: changeClip },
  { keys: ["v"], help: "Next variant (Shift: back)", act: changeVariant },
  viewKey("w", "wireframe"),
  viewKey("n", "normals"),
  viewKey("b", "base-color"),
  viewKey("r", "roughness"),
  viewKey("m", "metalness"),
  { keys: ["g"], help: "Next background", act: (it) => `Background: ${it.changeBackground()}` },
  { keys: ["+", "="], help: "Brighter", act: (target) => scaleExposure(target, 2) },
  { keys: ["-"], help: "Darker", act: (target) => scaleExposure(target, 1 / 2) },
  { keys: ["i"], help: "The model's sheet", act: (target) => target.togglePage("info") },
  { keys: ["h", "?"], help: "This list", act: (target) => target.togglePage("keys") },
];
