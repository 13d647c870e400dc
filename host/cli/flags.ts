import { MAX_EDGE } from "../sources/source.ts";

export const MAX_VIEWS = 4;
export const MAX_COUNT = 1_500_000;
export const DEFAULT_COUNT = 10_000;
export const DEFAULT_SCREENSHOT = "gantry-frame.png";

/** Every flag: what its value is called, if it takes one, and its line of help. */
export const FLAGS = {
  "gpu": ["VALUE", "auto, high-performance, low-power, a fingerprint, an index or name:TEXT"],
  "no-software": ["", "Never fall back to a software adapter"],
  "no-switching": ["", "Load only the chosen GPU's driver, so that another GPU can sleep"],
  "present": ["MODE", "direct (the default), or copy for a GPU that cannot reach the window"],
  "list-gpus": ["", "Print every adapter, its verdict and the choice, then exit"],
  "from": ["FILE", "With --list-gpus: decide on a saved report, and touch no GPU"],
  "save-gpu": ["", "Store the choice of GPU for later runs"],
  "forget-gpu": ["", "Drop the stored choice"],
  "frames": ["N", "Draw exactly N frames, then exit"],
  "self-test": ["", "Draw two views through a zero-size frame; check for waste and leaks"],
  "headless": ["", "Open no window; one frame unless --frames says more"],
  "screenshot": [
    "FILE",
    "Write the last frame as .png or .jpg; with %04d in the name, every frame",
  ],
  "output": ["FOLDER", "Write a picture of each model, or of each in a folder, into FOLDER"],
  "strict": ["", "Fail if a model has a warning"],
  "size": ["WxH", `The size in pixels, each edge up to ${MAX_EDGE} (default 1600x900)`],
  "views": ["N", `Share the frame among 1 to ${MAX_VIEWS} cameras`],
  "eye": ["X,Y,Z", "Put the camera here, with +Y up, and frame nothing"],
  "target": ["X,Y,Z", "Look at this point (default: the middle of the model)"],
  "orbit": ["AZ,EL", "Frame the model from this side: degrees to the right, and up"],
  "turntable": ["", "Turn the model: once over --frames, or else every 12 seconds"],
  "fov": ["DEGREES", "The vertical field of view"],
  "environment": ["FILE", "Light from an equirectangular .hdr or image; or studio, or none"],
  "background": ["COLOR", "A hex colour or a name; or transparent, environment or auto"],
  "ground": ["", "Put a floor under it that shows only its shadow"],
  "exposure": ["N", "Multiply the light by N (default 1)"],
  "tone-mapping": ["NAME", "neutral (the default), aces or none"],
  "debug-view": ["NAME", "Show wireframe, normals, base-color, roughness or metalness"],
  "variant": ["NAME", "Show this material variant of the model"],
  "animation": ["NAME", "Play this clip, by name or index, or none (a window plays the first)"],
  "time": ["SECONDS", "Start the clip at this time"],
  "scene": ["NAME", "A built-in scene: triangles (the default) or cubes"],
  "count": ["N", `How many cubes, up to ${MAX_COUNT} (default ${DEFAULT_COUNT})`],
  "moving": ["", "Move every cube, and not the camera"],
  "graphics": ["MODE", "gpu (the default), null (record, draw nothing) or none (scene only)"],
  "panel": ["", "Start with the GPU panel open"],
  "no-vsync": ["", "Do not wait for the display"],
  "json": ["", "Print the list, or the run's report, as JSON"],
  "help": ["", "Print this help"],
  "version": ["", "Print the version"],
} as const satisfies Record<string, readonly [value: string, help: string]>;

export type Flag = keyof typeof FLAGS;

export function helpText(): string {
  const flags = Object.entries(FLAGS).map(([name, [value, help]]) =>
    `  ${`--${name} ${value}`.padEnd(21)}${help}`
  );
  return `Gantry picks the right GPU, says why, and shows a glTF model or a built-in scene.

Usage: gantry [MODEL] [flags]
       gantry MODEL_OR_FOLDER... --output FOLDER [flags]

${flags.join("\n")}

Without --gpu, GANTRY_GPU decides, then the stored choice, then auto.

In the window: drag to orbit, right-drag to pan, scroll to zoom, and drop a model or an environment
image to open it. I shows the model's sheet, H lists all the keys, F1 shows the GPU panel, and
Escape exits.

Exit status: 0, 1 for a failure, 2 for a wrong call.`;
}
