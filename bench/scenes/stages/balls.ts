/** Bumpy balls a metre apart in a cube, each stage with one trait of real scenes. */
import { CubeGrid, FINISHES } from "../../../host/scenes/cubes_layout.ts";
import { choose, seeded } from "./random.ts";
import { scatterer } from "./scatter.ts";
import { box, bumpyBall, checkers, type Fineness } from "./shapes.ts";
import { numbered, type Stage } from "./stage.ts";

/** 144 triangles. */
const COARSE: Fineness = { segments: 12, rings: 7, textured: false };
/** 19,600 triangles. */
const FINE: Fineness = { segments: 100, rings: 99, textured: false };
const SWAY_RADIANS = 0.25;
const REPLACED_PER_FRAME = 10;

function edgeOf(count: number): number {
  return Math.ceil(Math.cbrt(count) - 1e-9);
}

/** The camera sways two edges of the cube from its centre. Surfaces are dealt at random. */
function balls(count: number, shapeCount: number, fineness: Fineness): Stage {
  const random = seeded(1);
  const distance = 2 * edgeOf(count);
  return {
    shapes: Array.from({ length: shapeCount }, () => bumpyBall(random, fineness)),
    surfaces: FINISHES,
    count,
    shapeOf: numbered(count, (object) => shapeCount < count ? choose(random, shapeCount) : object),
    surfaceOf: numbered(count, () => choose(random, FINISHES.length)),
    positions: new CubeGrid(count).positions,
    lens: { fovY: 50 * Math.PI / 180, near: distance / 10, far: distance * 2 },
    pose(seconds) {
      const angle = SWAY_RADIANS * Math.sin(seconds);
      const eye = [distance * Math.sin(angle), distance / 10, distance * Math.cos(angle)] as const;
      return { eye, target: [0, 0, 0] };
    },
  };
}

/** An assembly: every object has a mesh of its own. */
export function parts(count: number): Stage {
  return balls(count, count, COARSE);
}

/**
 * One part in a hundred moves, and ten are replaced in each frame. The same parts move throughout,
 * so that the picture does not depend on how many frames came before it.
 */
export function editedParts(count: number): Stage {
  const next = scatterer(count);
  const moved = next(count / 100);
  return {
    ...parts(count),
    nextEdits: () => ({ moved, replaced: next(REPLACED_PER_FRAME), withNewMeshes: true }),
  };
}

export function glass(count: number): Stage {
  const surfaces = FINISHES.map((finish) => ({ ...finish, opacity: 0.5 }));
  return { ...balls(count, 16, COARSE), surfaces };
}

export function dense(count: number): Stage {
  return balls(count, 4, FINE);
}

/** The dense balls behind a wall that hides them all. The wall is the first object. */
export function walled(count: number): Stage {
  const hidden = dense(count);
  const edge = edgeOf(count);
  return {
    ...hidden,
    shapes: [box([1.5 * edge, 1.05 * edge, 0.2]), ...hidden.shapes],
    count: count + 1,
    shapeOf: Uint32Array.from([0, ...hidden.shapeOf.map((shape) => shape + 1)]),
    surfaceOf: Uint32Array.from([0, ...hidden.surfaceOf]),
    positions: Float32Array.from([0, 0.05 * edge, 0.6 * edge, ...hidden.positions]),
  };
}

/** Every object has a small texture of its own. */
export function textures(count: number): Stage {
  const random = seeded(2);
  const surfaces = Array.from({ length: count }, () => ({
    baseColor: [1, 1, 1] as const,
    metallic: 0,
    roughness: 0.6,
    image: checkers(random, 64, 4),
  }));
  const surfaceOf = numbered(count, (object) => object);
  return { ...balls(count, 1, { ...COARSE, textured: true }), surfaces, surfaceOf };
}
