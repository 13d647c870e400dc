/** One letter on the layer. */

import { openApp } from "../../../host/web.ts";
import { canvasOf } from "../in_page.ts";

/** Draws on demand until three backgrounds have been shown, and gives a corner of each frame. */
export async function showLetter() {
  const app = await openApp({ canvas: canvasOf(64, 64), log: () => {} });
  app.layer.addText("H", { size: 40, color: [1, 0, 0], anchor: "center" });
  const corners: number[][] = [];
  let turns = 0;
  await app.run(() => {
    const step = Math.floor(turns++ / 4);
    app.scene.background = turns % 4 === 1 ? [0, step % 2, step >> 1] : app.scene.background;
  }, {
    onDemand: true,
    frames: 3,
    onPixels: ({ pixels }) => corners.push([...pixels.slice(0, 4)]),
  });
  return { corners, turns };
}
