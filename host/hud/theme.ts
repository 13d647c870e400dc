/** The panel's colours and type. Sizes are logical pixels. */

import { type ColorWithAlpha, srgb } from "../../scene/mod.ts";
import { BOLD, REGULAR } from "../text/roboto.ts";
import type { Lettering } from "../text/typesetter.ts";

const opaque = (hex: string): ColorWithAlpha => [...srgb(hex), 1];

export const COLORS = {
  card: opaque("#131f30"),
  well: opaque("#0e1826"),
  raised: opaque("#1b2a3f"),
  line: opaque("#26374f"),
  focus: opaque("#3d5578"),
  bright: opaque("#f0f4fa"),
  text: opaque("#c3cedd"),
  muted: opaque("#8596ad"),
  gold: opaque("#e3b341"),
  amber: opaque("#e6cf9a"),
  green: opaque("#5fd0a0"),
  blue: opaque("#6cb2f5"),
  red: opaque("#f28b82"),
} as const;

export const STYLES = {
  title: { size: 19, typeface: BOLD, color: COLORS.bright, leading: 24 },
  figure: { size: 21, typeface: REGULAR, color: COLORS.bright, leading: 26 },
  name: { size: 14, typeface: REGULAR, color: COLORS.bright, leading: 20 },
  body: { size: 13, typeface: REGULAR, color: COLORS.text, leading: 19 },
  detail: { size: 12, typeface: REGULAR, color: COLORS.muted, leading: 17 },
  label: { size: 11, typeface: BOLD, color: COLORS.muted, leading: 16, tracking: 0.8 },
} as const satisfies Record<string, Lettering>;

/** Between the window's edge and a card. */
export const MARGIN = 16;
/** Between a card's edge and its contents. */
export const PADDING = 18;

/** A faint tint of a colour on the card, as the background for text of that colour. */
export function tint([r, g, b]: ColorWithAlpha): ColorWithAlpha {
  const mix = (channel: number, at: number): number => COLORS.card[at] * 0.95 + channel * 0.05;
  return [mix(r, 0), mix(g, 1), mix(b, 2), 1];
}
