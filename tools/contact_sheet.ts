/** Draws every model under a folder into one PNG: `contact_sheet.ts FOLDER OUT.png [TILE_PIXELS]`. */

import { basename, relative, resolve } from "node:path";
import { openDevice } from "../host/device.ts";
import { frameCamera, outlineOf, turnToThreeQuarterView, viewerCamera } from "../host/framing.ts";
import { COLORS, STYLES } from "../host/hud/theme.ts";
import { Painter } from "../host/layer/painter.ts";
import { loadModel } from "../host/load_model.ts";
import { encodePng } from "../host/png.ts";
import { Atlas } from "../host/text/atlas.ts";
import { stageModel } from "../host/viewer/mod.ts";
import { replaceFile } from "../platform/replace_file.ts";
import { type Overlay, Renderer } from "../renderer/mod.ts";
import type { Device } from "../rhi/mod.ts";
import { createWebGpuDevice } from "../rhi/webgpu/mod.ts";
import { causeOf, printable } from "../scene/gltf/messages.ts";
import { type Model, Scene } from "../scene/mod.ts";
import { typedIn } from "./deno.ts";

const USAGE = "Usage: contact_sheet.ts FOLDER OUT.png [TILE_PIXELS, 64 to 2048]";

function findModels(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = resolve(folder, name);
    return isDirectory ? findModels(path) : /\.(glb|gltf)$/i.test(name) ? [path] : [];
  }).sort();
}

const LABEL_HEIGHT = 24;

function label(text: string, size: number, failed: boolean): Overlay {
  const painter = new Painter(new Atlas(), 1);
  const style = { ...STYLES.body, color: failed ? COLORS.red : COLORS.text };
  const place = {
    x: size / 2,
    y: size - LABEL_HEIGHT / 2,
    width: size - 16,
    align: "center",
  } as const;
  painter.atlas.fit(() => painter.text(text, style, place));
  return { atlas: painter.atlas.texture, quads: painter.quads };
}

/**
 * One tile's RGBA pixels. It waits for GPU errors, so that each is reported for the right model.
 */
async function drawTile(
  device: Device,
  size: number,
  overlay?: Overlay,
  model?: Model,
): Promise<Uint8Array> {
  const area = { x: 0, y: 0, width: 1, height: 1 - LABEL_HEIGHT / size };
  const scene = model ? stageModel(model).scene : new Scene();
  const camera = viewerCamera();
  const outline = model && outlineOf(model);
  if (outline) {
    turnToThreeQuarterView(camera, outline);
    frameCamera(camera, outline, 1 / area.height);
  }
  const target = device.createTexture({
    width: size,
    height: size,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });
  try {
    using renderer = new Renderer(device);
    renderer.render(scene.snapshot(), { target, views: [{ camera, area }], overlay });
    await device.flush();
    return await device.readTexture(target);
  } finally {
    device.release(target);
  }
}

/** Writes the sheet, and gives the number of models that could not be drawn. */
async function makeSheet(folder: string, output: string, size: number): Promise<number> {
  const paths = findModels(folder);
  if (paths.length === 0) throw new Error(`There is no .glb or .gltf file under "${folder}"`);
  const columns = Math.ceil(Math.sqrt(paths.length));
  const rows = Math.ceil(paths.length / columns);
  const sheet = { width: columns * size, height: rows * size };
  const pixels = new Uint8Array(sheet.width * sheet.height * 4);
  using gpu = await openDevice();
  await using device = createWebGpuDevice(gpu.device);
  let failures = 0;
  const paste = (tile: Uint8Array, row: number, column: number): void => {
    for (let y = 0, stride = size * 4; y < size; y++) {
      const start = ((row * size + y) * columns + column) * stride;
      pixels.set(tile.subarray(y * stride, (y + 1) * stride), start);
    }
  };
  for (const [index, path] of paths.entries()) {
    const row = Math.floor(index / columns);
    const column = index % columns;
    console.log(printable(`row ${row + 1}, column ${column + 1}: ${relative(folder, path)}`));
    try {
      const model = await loadModel(path, { approximate: true });
      for (const warning of model.warnings) console.warn(`  ${warning}`);
      paste(await drawTile(device, size, label(model.name, size, false), model), row, column);
    } catch (error) {
      failures++;
      console.error(`  ${causeOf(error)}`);
      const overlay = label(`Failed: ${basename(path)}`, size, true);
      paste(await drawTile(device, size, overlay), row, column);
    }
  }
  for (let index = paths.length; index < rows * columns; index++) {
    paste(await drawTile(device, size), rows - 1, index % columns);
  }
  replaceFile(output, encodePng(sheet, pixels));
  console.log(`Drew ${paths.length - failures} of ${paths.length} models into ${output}`);
  return failures;
}

const [folder, output, tile = "320", ...extra] = Deno.args;
const size = Number(tile);
if (!output || extra.length > 0 || !(Number.isInteger(size) && size >= 64 && size <= 2048)) {
  console.error(USAGE);
  Deno.exit(2);
}
try {
  const failures = await makeSheet(resolve(typedIn(), folder), resolve(typedIn(), output), size);
  Deno.exitCode = failures > 0 ? 1 : 0;
} catch (error) {
  console.error(`Cannot make the contact sheet: ${causeOf(error)}`);
  Deno.exitCode = 1;
}
