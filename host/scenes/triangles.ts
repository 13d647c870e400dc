import { Camera, type Color, Mesh, Scene, srgb, unlitMaterial } from "../../scene/mod.ts";
import type { Demo } from "./demo.ts";

/** Metres from the origin, where neighbouring f32 values are 64 m apart. */
const ROOT = 1e9;
const GOLD = srgb("#d9a621");

function triangle(name: string, positions: number[], colors: Color[]): Mesh {
  return new Mesh({
    name,
    positions: new Float32Array(positions),
    colors: new Float32Array(colors.flat()),
    indices: new Uint16Array([0, 1, 2]),
  });
}

/** Two unlit triangles far from the origin. The picture proves depth, colour and precision. */
export function trianglesScene(): Demo {
  const near = triangle(
    "near triangle",
    [-0.6, -0.5, 0, 0.6, -0.5, 0, 0, 0.6, 0],
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  );
  const far = triangle("far triangle", [-2.4, -2, 0, 2.4, -2, 0, 0, 2.4, 0], [GOLD, GOLD, GOLD]);

  const scene = new Scene();
  const material = unlitMaterial();
  scene.add(near, material, { position: [ROOT, 0, -2] });
  // Added last, so that only the depth test keeps it behind.
  scene.add(far, material, { position: [ROOT, 0, -5] });

  const camera = new Camera({ position: [ROOT, 0, 0] });
  return { scene, camera, bounds: scene.bounds()!, samples: 1, update(): void {} };
}
