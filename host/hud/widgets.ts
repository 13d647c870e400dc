/** Small pieces that several parts of the panel share. */

import type { AdapterReport, GraphicsApi } from "../../select/mod.ts";
import { formatMemory } from "../../select/text.ts";
import type { ColorWithAlpha } from "../../scene/mod.ts";
import type { Painter } from "../layer/painter.ts";
import { widthOf } from "../text/typesetter.ts";
import { STYLES, tint } from "./theme.ts";

const API_NAMES: Readonly<Record<GraphicsApi, string>> = {
  dx12: "Direct3D 12",
  vulkan: "Vulkan",
  metal: "Metal",
  opengl: "OpenGL",
  webgpu: "WebGPU",
};

const CLASS_NAMES: Readonly<Record<AdapterReport["class"], string | undefined>> = {
  discrete: "Discrete",
  integrated: "Integrated",
  virtual: "Virtual",
  cpu: "Software",
  unknown: undefined,
};

/** A word on a tinted background that ends at `right`. Returns where it starts. */
export function pill(
  painter: Painter,
  text: string,
  color: ColorWithAlpha,
  right: number,
  middle: number,
): number {
  const style = { ...STYLES.detail, color };
  const width = Math.ceil(widthOf(text, style)) + 18;
  const x = right - width;
  painter.box({ x, y: middle - 10, width, height: 20 }, tint(color), 10);
  painter.text(text, style, { x: x + width / 2, y: middle, align: "center" });
  return x;
}

/** The title of a section whose top is `y`. Returns where its contents start. */
export function heading(painter: Painter, text: string, y: number): number {
  painter.text(text.toUpperCase(), STYLES.label, { x: 0, y: y + STYLES.label.leading / 2 });
  return y + STYLES.label.leading + 4;
}

export function nameOf({ name }: AdapterReport): string {
  return name.trim() || "Unnamed";
}

/** An adapter's class, its API and more facts, without those that are unknown. */
export function summary(adapter: AdapterReport, ...more: (string | null | undefined)[]): string {
  return [CLASS_NAMES[adapter.class], API_NAMES[adapter.api], ...more].filter(Boolean).join(" · ");
}

export function formatBytes(bytes: number | null | undefined): string | undefined {
  if (bytes === null || bytes === undefined) return undefined;
  return formatMemory(bytes);
}

export function formatCount(count: number | undefined): string | undefined {
  return count?.toString().replace(/\B(?=(\d{3})+$)/g, ",");
}
