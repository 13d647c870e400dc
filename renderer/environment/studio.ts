/** The default environment: a grey room with four soft boxes. */

import { Environment, type Vec3 } from "../../scene/mod.ts";
import { cross, direction } from "../../scene/vector.ts";

const WIDTH = 256;
const HEIGHT = 128;
/** How wide a soft box's edge is, as a tangent. */
const SOFTNESS = 0.08;

/** A rectangle that faces the origin. Its half sizes are the tangents of its half-angles. */
const BOXES = ([
  { luminance: 5.5, place: [-0.6, 0.65, 0.75], halfWidth: 0.4, halfHeight: 0.32 },
  { luminance: 1.3, place: [0.9, 0.15, 0.5], halfWidth: 0.25, halfHeight: 0.5 },
  { luminance: 3.5, place: [0.15, 0.4, -1], halfWidth: 0.65, halfHeight: 0.22 },
  { luminance: 1.5, place: [0.2, 1, -0.1], halfWidth: 0.35, halfHeight: 0.35 },
] as const).map((box) => {
  const center = direction(box.place)!;
  const right = direction(cross([0, 1, 0], center))!;
  return { ...box, center, right, up: cross(center, right) };
});

let generated: Environment | undefined;

export function studio(): Environment {
  return generated ??= generate();
}

function generate(): Environment {
  const pixels = new Float32Array(4 * WIDTH * HEIGHT);
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    const y = Math.cos((row + 0.5) / HEIGHT * Math.PI);
    const radius = Math.sqrt(1 - y * y);
    const horizon = saturate((y + 0.25) / 0.35);
    const walls = 0.14 + 0.18 * horizon * horizon * (3 - 2 * horizon) + 0.2 * saturate(y);
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const around = ((column + 0.5) / WIDTH - 0.5) * 2 * Math.PI;
      const boxes = softBoxes(radius * Math.cos(around), y, radius * Math.sin(around));
      pixels[at] = pixels[at + 1] = pixels[at + 2] = walls + boxes;
    }
  }
  return new Environment({ name: "studio", width: WIDTH, height: HEIGHT, pixels });
}

function softBoxes(x: number, y: number, z: number): number {
  let sum = 0;
  for (let index = 0; index < BOXES.length; index++) {
    const box = BOXES[index];
    const depth = along(box.center, x, y, z);
    if (depth <= 0) continue;
    const beside = Math.abs(along(box.right, x, y, z)) / depth - box.halfWidth;
    const above = Math.abs(along(box.up, x, y, z)) / depth - box.halfHeight;
    sum += box.luminance * saturate(0.5 - beside / SOFTNESS) * saturate(0.5 - above / SOFTNESS);
  }
  return sum;
}

function along(axis: Vec3, x: number, y: number, z: number): number {
  return axis[0] * x + axis[1] * y + axis[2] * z;
}

function saturate(value: number): number {
  return Math.min(1, Math.max(0, value));
}
