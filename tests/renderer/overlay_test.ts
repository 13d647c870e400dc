import { Scene, Texture } from "../../scene/mod.ts";
import { assertPixel } from "../support/image.ts";
import { BACKGROUND, flatCamera, pixelTest } from "./stage.ts";

const QUADS = [{ x: 3, y: 5, width: 1, height: 1, color: [1, 1, 1, 1], source: [0, 0] }] as const;
const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];

function overlayOf(color: number[]) {
  return {
    atlas: new Texture({ width: 1, height: 1, pixels: new Uint8Array(color) }),
    quads: QUADS,
  };
}

pixelTest("an overlay keeps its pixels whatever the views and the target's size", async (stage) => {
  const { device, renderer } = stage;
  const overlay = overlayOf(RED);
  const views = [{ camera: flatCamera(), area: { x: 0.5, y: 0.5, width: 0.5, height: 0.5 } }];
  for (const [width, height] of [[16, 16], [48, 16], [48, 40]]) {
    const usage = ["attachment", "copy-src"] as const;
    const target = device.createTexture({ width, height, format: "rgba8unorm-srgb", usage });
    renderer.render(new Scene().snapshot(), { target, views, overlay });
    const image = { width, height, data: await device.readTexture(target) };
    device.release(target);
    assertPixel(image, 3, 5, RED);
    assertPixel(image, 4, 5, BACKGROUND);
  }
});

pixelTest("a new overlay brings its own atlas, and none leaves no trace", async (stage) => {
  for (const color of [RED, GREEN, undefined]) {
    const overlay = color && overlayOf(color);
    assertPixel(
      await stage.draw(new Scene(), flatCamera(), { overlay }),
      3,
      5,
      color ?? BACKGROUND,
    );
  }
});
