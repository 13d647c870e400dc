/** The public shape of the 2D layer. Lengths are logical pixels, right and down. */

import type { MouseState } from "../../platform/window/events.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type {
  Camera,
  Color,
  ColorWithAlpha,
  SceneNode,
  Texture,
  TextureRectangle,
  Vec3,
} from "../../scene/mod.ts";
import type { Pointer } from "../input/types.ts";
import type { Font } from "../text/font.ts";

/** A corner of a box, the middle of an edge, or its centre. */
export type BoxPoint =
  | "top-left"
  | "top"
  | "top-right"
  | "left"
  | "center"
  | "right"
  | "bottom-left"
  | "bottom"
  | "bottom-right";

/** A size in logical pixels. */
export interface LogicalSize {
  /** From left to right. */
  readonly width: number;
  /** From top to bottom. */
  readonly height: number;
}

/** What every item of the layer has. */
export interface ItemSettings {
  /** A point of the frame, a point of the scene, or a node to follow; `"top-left"` by default. */
  anchor: BoxPoint | Vec3 | SceneNode;
  /** The item's own point that lies there: by default that of the anchor's name, or its centre. */
  pivot: BoxPoint | undefined;
  /** Logical pixels to the right of the anchor; 0 by default. */
  x: number;
  /** Logical pixels below the anchor; 0 by default. */
  y: number;
  /** Moves an anchor in the scene by metres along the world's axes; none by default. */
  worldOffset: Vec3;
  /** Whose view shows an item that is anchored in the scene; by default the first view does. */
  camera: Camera | undefined;
  /** Linear, as from `srgb`, with or without alpha; white by default. It tints an image. */
  color: Color | ColorWithAlpha;
  /** From 0 to 1, the default. */
  opacity: number;
  /** Rounds the corners of a rectangle, an image or a text's background; 0 by default. */
  radius: number;
  /** A higher one is drawn over a lower, and among equals a later item; 0 by default. */
  order: number;
  /** True by default. */
  visible: boolean;
}

/** How text is set. */
export interface TextSettings {
  /** Your own font; Roboto by default. */
  font: Font | undefined;
  /** The weight of Roboto; `"regular"` by default. Your own font has the weight of its file. */
  weight: "regular" | "bold";
  /** Logical pixels to the em, as in CSS; 16 by default. */
  size: number;
  /** From one baseline to the next, as a multiple of `size`; 1.25 by default. */
  lineHeight: number;
  /** Extra logical pixels between letters; 0 by default. */
  letterSpacing: number;
  /** Longer lines wrap; by default none does. */
  maxWidth: number;
  /** Longer text ends in an ellipsis; by default none does. */
  maxLines: number;
  /** How lines lie beside each other; by default towards the side of the pivot. */
  align: "left" | "center" | "right" | undefined;
  /** The colour of a box behind the text; none by default. */
  background: Color | ColorWithAlpha | undefined;
  /** Between the text and the edge of its box; 0 by default. */
  padding: number;
  /** The colour of a copy just below and to the right, for busy pictures; none by default. */
  shadow: Color | ColorWithAlpha | undefined;
}

/** The size of a rectangle or an image. */
export interface BoxSettings {
  /** By default a rectangle spans the frame, and an image keeps its shape or its size in texels. */
  width: number | undefined;
  /** Its default is like that of `width`. */
  height: number | undefined;
}

/** What only an image has. */
export interface ImageSettings extends BoxSettings {
  /** The part of the texture that shows, in texels; all of it by default. */
  source: TextureRectangle | undefined;
}

/** The options of new text. */
export type TextOptions = Readonly<Partial<ItemSettings & TextSettings>>;
/** The options of a new rectangle. */
export type RectangleOptions = Readonly<Partial<ItemSettings & BoxSettings>>;
/** The options of a new image. */
export type ImageOptions = Readonly<Partial<ItemSettings & ImageSettings>>;

/** Something on the layer. Assign to a member, and the next frame shows it. */
export interface LayerItem extends ItemSettings {
  /** Where the last frame had it, from the top left; undefined if that did not show it. */
  readonly area: Rectangle | undefined;
  /** Takes it off the layer for good. */
  remove(): void;
}

/** Text on the layer. */
export interface TextItem extends LayerItem, TextSettings {
  /** What it says, in up to 100,000 characters. A line end starts a new line. */
  text: string;
}

/** A rectangle on the layer. */
export interface RectangleItem extends LayerItem, BoxSettings {}

/** An image on the layer. */
export interface ImageItem extends LayerItem, ImageSettings {
  /** What it shows. Updates to the texture show too, and a `RenderTexture` is live. */
  texture: Texture;
}

/** The size of some text, with its padding. */
export interface TextMeasure extends LogicalSize {
  /** The text as it is broken into lines. */
  readonly lines: readonly string[];
}

/**
 * Text, rectangles and images over the picture. They stay until they are removed, and one that does
 * not change costs no upload. A wrong value throws a `SceneError` and changes nothing.
 */
export interface Layer {
  /** The frame's size in logical pixels. */
  readonly size: LogicalSize;
  /** Physical pixels to a logical one; 1 without a window. */
  readonly scale: number;
  /** Adds text. The first that uses the built-in font loads it. */
  addText(text: string, options?: TextOptions): TextItem;
  /** Adds a rectangle. */
  addRectangle(options?: RectangleOptions): RectangleItem;
  /** Adds an image. */
  addImage(texture: Texture, options?: ImageOptions): ImageItem;
  /** The size that text would have with these options. It waits for the font. */
  measure(text: string, options?: TextOptions): Promise<TextMeasure>;
  /** The topmost item that the last frame showed at a place, in logical pixels. */
  itemAt(x: number, y: number): LayerItem | undefined;
  /** The topmost item under a mouse event or the pointer, which hold physical pixels. */
  itemAt(pointer: MouseState | Pointer): LayerItem | undefined;
  /** Removes every item. */
  clear(): void;
}
