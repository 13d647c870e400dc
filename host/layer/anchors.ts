/** Where an item's anchor lies in a frame. */

import type { WindowSize } from "../../platform/window/mod.ts";
import { type View, viewportOf } from "../../renderer/frame/options.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type { Vec3 } from "../../scene/mod.ts";
import { isRemoved } from "../../scene/object.ts";
import { add } from "../../scene/vector.ts";
import { BOX_POINTS } from "./settings.ts";
import type { ItemSettings } from "./types.ts";

/** What the layer lies over. Its size is in physical pixels. */
export interface Backdrop extends WindowSize {
  readonly scale: number;
  readonly views: readonly View[];
}

/** In physical pixels. */
interface AnchorPlace {
  readonly x: number;
  readonly y: number;
  /** The part of the frame that the item stays within. */
  readonly clip: Rectangle;
}

/** Undefined if it is behind the camera, or its node or view does not show. */
export function findAnchor(item: ItemSettings, backdrop: Backdrop): AnchorPlace | undefined {
  const { anchor, camera, worldOffset } = item;
  const { width, height, views } = backdrop;
  if (typeof anchor === "string") {
    const [across, down] = BOX_POINTS[anchor];
    return { x: across * width, y: down * height, clip: { x: 0, y: 0, width, height } };
  }
  const view = camera ? views.find((view) => view.camera === camera) : views[0];
  const point = pointOf(anchor);
  if (!view || !point) return undefined;
  const clip = viewportOf(view, width, height);
  if (clip.width === 0 || clip.height === 0) return undefined;
  const seen = view.camera.project(add(point, worldOffset), clip);
  return seen && { x: clip.x + seen.x, y: clip.y + seen.y, clip };
}

/** The point of the item that lies at its anchor, as fractions of its box. */
export function pivotOf({ anchor, pivot }: ItemSettings): readonly [x: number, y: number] {
  return BOX_POINTS[pivot ?? (typeof anchor === "string" ? anchor : "center")];
}

function pointOf(anchor: Exclude<ItemSettings["anchor"], string>): Vec3 | undefined {
  if (!("worldPosition" in anchor)) return anchor;
  return isRemoved(anchor) || !anchor.worldVisible ? undefined : anchor.worldPosition;
}
