/** Each member of an item: its default, and the values that it takes. */

import {
  requireChoice,
  requireFloats,
  requireKnown,
  requireNumbers,
  requireRange,
  SceneError,
} from "../../scene/error.ts";
import { Camera, Texture, type TextureRectangle } from "../../scene/mod.ts";
import { isOptions } from "../../scene/options.ts";
import { quote } from "../../select/text.ts";
import { type Font, typefaceOf } from "../text/font.ts";
import type { BoxPoint, BoxSettings, ImageSettings, ItemSettings, TextSettings } from "./types.ts";

export interface TextValues extends ItemSettings, TextSettings {
  text: string;
}
export interface RectangleValues extends ItemSettings, BoxSettings {}
export interface ImageValues extends ItemSettings, ImageSettings {
  texture: Texture;
}

/** Throws for a wrong value. `what` completes "Cannot set ...". */
type Check<Value> = (what: string, value: Value) => void;

export type Members<Values> = {
  readonly [Name in keyof Values]: readonly [
    initial: Values[Name] | undefined,
    check: Check<NonNullable<Values[Name]>>,
  ];
};

/** As fractions of a box. */
export const BOX_POINTS: Readonly<Record<BoxPoint, readonly [x: number, y: number]>> = {
  "top-left": [0, 0],
  "top": [0.5, 0],
  "top-right": [1, 0],
  "left": [0, 0.5],
  "center": [0.5, 0.5],
  "right": [1, 0.5],
  "bottom-left": [0, 1],
  "bottom": [0.5, 1],
  "bottom-right": [1, 1],
};

const MAX_CHARACTERS = 100_000;
/** Far beyond any frame, and still exact as a 32-bit float. */
const MAX_LENGTH = 1e6;

function refuse(what: string, value: unknown, advice: string): never {
  throw new SceneError("invalid-value", `Cannot set ${what} to ${quote(value)}: give ${advice}`);
}

function checkThat<Value>(advice: string, isValid: (value: Value) => boolean): Check<Value> {
  return (what, value) => void (isValid(value) || refuse(what, value, advice));
}

const range = (min: number, max: number): Check<number> => (what, value) =>
  requireRange(what, value, min, max);
const oneOf = (...choices: string[]): Check<string> => (what, value) =>
  requireChoice(what, value, choices);

const checkBoxPoint = oneOf(...Object.keys(BOX_POINTS));
const checkOffset = range(-MAX_LENGTH, MAX_LENGTH);
const checkLength = range(0, MAX_LENGTH);

function checkColor(what: string, color: readonly number[]): void {
  if (!Array.isArray(color)) refuse(what, color, 'a colour such as srgb("#d9a621")');
  requireFloats(what, color, color.length === 4 ? 4 : 3);
}

function checkAnchor(what: string, anchor: ItemSettings["anchor"]): void {
  if (typeof anchor === "string") checkBoxPoint(what, anchor);
  else if (!isOptions(anchor)) requireNumbers(what, anchor as readonly number[], 3);
  else if (!("worldPosition" in anchor)) {
    refuse(what, anchor, 'a name such as "top-left", a point [x, y, z] or a node');
  }
}

function checkText(what: string, text: string): void {
  if (typeof text !== "string") refuse(what, text, "a string");
  if (text.length > MAX_CHARACTERS) refuse(what, text, `at most ${MAX_CHARACTERS} characters`);
}

function isTexels({ x, y, width, height }: TextureRectangle): boolean {
  const areWhole = [x, y, width, height].every((value) => Number.isInteger(value) && value >= 0);
  return areWhole && width * height > 0;
}

const ITEM: Members<ItemSettings> = {
  anchor: ["top-left", checkAnchor],
  pivot: [undefined, checkBoxPoint],
  x: [0, checkOffset],
  y: [0, checkOffset],
  worldOffset: [Object.freeze([0, 0, 0]), (what, value) => requireNumbers(what, value, 3)],
  camera: [undefined, checkThat("a Camera", (value) => value instanceof Camera)],
  color: [Object.freeze([1, 1, 1]), checkColor],
  opacity: [1, range(0, 1)],
  radius: [0, range(0, Infinity)],
  order: [0, checkThat("a finite number", Number.isFinite)],
  visible: [true, checkThat("true or false", (value) => typeof value === "boolean")],
};

export const RECTANGLE: Members<RectangleValues> = {
  ...ITEM,
  width: [undefined, checkLength],
  height: [undefined, checkLength],
};

export const IMAGE: Members<ImageValues> = {
  ...RECTANGLE,
  texture: [undefined, checkThat("a Texture", (value) => value instanceof Texture)],
  source: [undefined, checkThat("{ x, y, width, height } in whole texels", isTexels)],
};

export const TEXT: Members<TextValues> = {
  ...ITEM,
  text: [undefined, checkText],
  font: [
    undefined,
    checkThat("a font from await loadFont(path)", (font: Font) => !!typefaceOf(font)),
  ],
  weight: ["regular", oneOf("regular", "bold")],
  size: [16, range(0, 4096)],
  lineHeight: [1.25, range(0, 10)],
  letterSpacing: [0, range(-4096, 4096)],
  maxWidth: [Infinity, range(0, Infinity)],
  maxLines: [Infinity, checkThat("a whole number above 0", (n) => n >= 1 && Math.floor(n) === n)],
  align: [undefined, oneOf("left", "center", "right")],
  background: [undefined, checkColor],
  padding: [0, checkLength],
  shadow: [undefined, checkColor],
};

/** The members that have no default and are not optional. */
const REQUIRED: readonly PropertyKey[] = ["text", "texture"];

/** Checks a member's value. Undefined gives the default, and an array or rectangle a frozen copy. */
export function checkedValue<Values, Name extends keyof Values>(
  members: Members<Values>,
  name: Name,
  value: Values[Name] | undefined,
): Values[Name] {
  const [initial, check] = members[name];
  const what = `an item's ${String(name)}`;
  if (value === undefined && !REQUIRED.includes(name)) return initial as Values[Name];
  if (value === null) refuse(what, value, "a value, or undefined for the default");
  check(what, value!);
  if (typeof value === "object" && "length" in value!) {
    return Object.freeze(Array.from(value as ArrayLike<number>)) as Values[Name];
  }
  return (name === "source" ? Object.freeze({ ...value }) : value) as Values[Name];
}

/** All of a new item's values. `content` is its text or its texture. */
export function valuesFrom<Values>(
  members: Members<Values>,
  options: Partial<Values>,
  content: Partial<Values> = {},
): Values {
  if (!isOptions(options)) refuse("an item's options", options, "an object such as { x: 8, y: 8 }");
  const names = Object.keys(members) as (keyof Values & string)[];
  requireKnown("this item", options, names.filter((name) => !(name in content)));
  const given = { ...options, ...content };
  const entries = names.map((name) => [name, checkedValue(members, name, given[name])]);
  return Object.fromEntries(entries);
}
