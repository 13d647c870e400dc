/** What the two pages of the sheet say. */

import { DEBUG_VIEWS, type Model, printable } from "../common_api.ts";
import { playClip, playOrPause, showVariant, toggleView, VIEW_NAMES } from "./actions.ts";
import { sizeOf } from "./boxes.ts";
import { countModel } from "./counts.ts";
import { KEYS, type KeyTarget } from "./keys.ts";
import type { Row } from "./rows.ts";
import { warningsOf } from "./warnings.ts";
import { clipName, grouped } from "./words.ts";

const MEBIBYTE = 2 ** 20;
/** For keys whose character is too small to see. */
const KEY_NAMES: Readonly<Record<string, string>> = {
  " ": "Space",
  ".": "Dot",
  ",": "Comma",
  "-": "Minus",
  "+": "Plus",
};

const countRows = new WeakMap<Model, Row[]>();

export function infoPage(target: KeyTarget): Row[] {
  const { app, stage } = target;
  const { model, scene } = stage;
  const { bufferBytes, textureBytes } = app.gpu.device.stats();
  const memory = `${((bufferBytes + textureBytes) / MEBIBYTE).toFixed(1)} MiB`;
  return [
    { style: "title", text: model ? printable(model.name) : "Scene" },
    ...warningsOf(stage).map((warning) => warningRow(warning, model)),
    ...model ? countsOf(model) : [{ text: "Objects", value: grouped(scene.objectCount) }],
    { text: "GPU memory", value: memory },
    ...section("Clips", clipRows(target)),
    ...section("Variants", variantRows(target)),
    ...section(
      "Views",
      DEBUG_VIEWS.map((view) => ({
        text: VIEW_NAMES[view],
        isChosen: app.camera.debugView === view,
        act: () => toggleView(target, view),
      })),
    ),
  ];
}

export function keysPage(target: KeyTarget): Row[] {
  return [
    ...KEYS.map(({ keys, help, act }) => ({
      text: help,
      value: KEY_NAMES[keys[0]] ?? keys[0].toUpperCase(),
      act: () => act(target, 1),
    })),
    { text: "The GPU panel", value: "F1" },
    ...target.app.gpu.window ? [{ text: "Exit", value: "Esc" }] : [],
    ...section("Mouse and fingers", [
      { text: "Orbit", value: "Drag" },
      { text: "Pan", value: "Right drag, two fingers" },
      { text: "Zoom", value: "Wheel, pinch" },
      { text: "Name a part", value: "Click, tap" },
      { text: "Open", value: "Drop a model or image" },
    ]),
  ];
}

function section(heading: string, rows: readonly Row[]): Row[] {
  return rows.length > 0 ? [{ style: "heading", text: heading.toUpperCase() }, ...rows] : [];
}

/** The importer starts a warning with the model's name, which the sheet has as its title. */
function warningRow(warning: string, model: Model | undefined): Row {
  const prefix = `${model?.name}: `;
  const text = warning.startsWith(prefix) ? warning.slice(prefix.length) : warning;
  // A space that does not break keeps the bullet beside a long first word.
  return { style: "warning", text: `•\u00A0${printable(text)}` };
}

function countsOf(model: Model): Row[] {
  if (countRows.has(model)) return countRows.get(model)!;
  const { triangles, vertices, parts, materials, textures } = countModel(model);
  const edges = model.bounds ? sizeOf(model.bounds) : [0, 0, 0];
  const rows = [
    { text: "Triangles", value: grouped(triangles) },
    { text: "Vertices", value: grouped(vertices) },
    { text: "Parts", value: grouped(parts) },
    { text: "Materials", value: grouped(materials) },
    { text: "Textures", value: grouped(textures) },
    { text: "Size", value: `${edges.map((edge) => +edge.toPrecision(3)).join(" × ")} m` },
  ];
  countRows.set(model, rows);
  return rows;
}

function clipRows(target: KeyTarget): Row[] {
  const { animations = [], playbacks: [playback] = [] } = target.stage.placed ?? {};
  if (animations.length === 0) return [];
  const rows = animations.map((clip, index): Row => {
    const isChosen = playback?.clip === clip;
    const now = isChosen ? `${playback.time.toFixed(2)} / ` : "";
    return {
      text: clipName(clip, index),
      value: `${now}${clip.duration.toFixed(2)} s`,
      isChosen,
      act: () => isChosen ? playOrPause(target) : playClip(target, clip),
    };
  });
  const act = (): string => playClip(target, undefined);
  return [{ text: "Default pose", isChosen: !playback, act }, ...rows];
}

function variantRows(target: KeyTarget): Row[] {
  const { variants = [], variant: shown } = target.stage.placed ?? {};
  if (variants.length === 0) return [];
  return [undefined, ...variants].map((variant) => ({
    text: variant === undefined ? "Default materials" : printable(variant),
    isChosen: variant === shown,
    act: () => showVariant(target, variant),
  }));
}
