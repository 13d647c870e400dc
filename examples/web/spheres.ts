import { boxMesh, mat4, type Model, sphereMesh, srgb, standardMaterial } from "@gantry/gantry/web";

/** Metal and paint, from polished to rough, on a slab. */
export function spheres(): Model {
  const mesh = sphereMesh(0.42);
  const balls = ["#2f7fd6", "#f5c95c"].flatMap((color, metallic) =>
    [0.1, 0.32, 0.54, 0.76].map((roughness, step) => {
      const name = `${metallic ? "metal" : "paint"} of roughness ${roughness}`;
      const material = standardMaterial({ name, baseColor: srgb(color), metallic, roughness });
      const matrix = mat4.compose({ position: [step - 1.5, 0.47, metallic - 0.5] });
      return { name: "ball", mesh, material, matrix };
    })
  );
  const slate = standardMaterial({ name: "slate", baseColor: srgb("#46566d"), roughness: 0.9 });
  const slab = {
    name: "slab",
    mesh: boxMesh(4.4, 0.1, 2.4),
    material: slate,
    matrix: mat4.compose({}),
  };
  const bounds = { min: [-2.2, -0.05, -1.2], max: [2.2, 0.89, 1.2] } as const;
  return {
    name: "Spheres",
    parts: [...balls, slab],
    lights: [],
    cameras: [],
    bounds,
    warnings: [],
  };
}
