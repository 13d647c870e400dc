/** Blocks of buildings with things on their pavements, seen by someone who walks down a street. */
import { between, choose, type Random, seeded } from "./random.ts";
import { box, building, bumpyBall, checkers, type Fineness } from "./shapes.ts";
import { numbered, type Stage, type Surface } from "./stage.ts";

const OBJECTS_PER_SHAPE = 25;
const OBJECTS_PER_SURFACE = 250;
const MIN_TRIANGLES = 500;
const MAX_TRIANGLES = 20_000;

/** A block is three lots by three, and each side's pavement has four things. */
const BUILDINGS_PER_BLOCK = 9;
const OBJECTS_PER_BLOCK = BUILDINGS_PER_BLOCK + 16;
const LOT = 13;
const STREET = 16;
const BLOCK = 3 * LOT + STREET;
const EYE_HEIGHT = 1.7;

/** Each doubling of the triangle count is as likely as any other. */
function anyFineness(random: Random): Fineness {
  const triangles = MIN_TRIANGLES * (MAX_TRIANGLES / MIN_TRIANGLES) ** random();
  const segments = Math.round(Math.sqrt(triangles / 2));
  return { segments, rings: Math.ceil(triangles / 2 / segments) + 1, textured: true };
}

function anySurface(random: Random): Surface {
  const image = checkers(random, 256, 8 + 2 * choose(random, 5));
  return { baseColor: [1, 1, 1], metallic: 0, roughness: between(random, 0.4, 0.9), image };
}

/** Where one of a block's objects stands, from the block's centre. */
function placeInBlock(random: Random, nth: number): [number, number, number] {
  if (nth < BUILDINGS_PER_BLOCK) return [(nth % 3 - 1) * LOT, 0, (Math.floor(nth / 3) - 1) * LOT];
  const along = between(random, -1.5, 1.5) * LOT;
  const out = (1.5 * LOT + between(random, 1, 3)) * (nth & 1 ? 1 : -1);
  return nth & 2 ? [along, 0.4, out] : [out, 0.4, along];
}

/** Each object has a shape and a surface chosen for itself, so hardly any two look alike. */
export function city(count: number): Stage {
  const random = seeded(3);
  const shapeCount = Math.max(2, Math.ceil(count / OBJECTS_PER_SHAPE));
  const buildingCount = Math.ceil(shapeCount * BUILDINGS_PER_BLOCK / OBJECTS_PER_BLOCK);
  const side = Math.ceil(Math.sqrt(count / OBJECTS_PER_BLOCK));
  const shapes = Array.from(
    { length: shapeCount },
    (_, shape) =>
      shape < buildingCount
        ? building(random, anyFineness(random), LOT - 0.5)
        : bumpyBall(random, anyFineness(random), between(random, 1, 2.5)),
  );
  const ground = shapes.push(box([(side + 2) * BLOCK, 0.01, (side + 2) * BLOCK])) - 1;
  const surfaces = Array.from(
    { length: Math.ceil(count / OBJECTS_PER_SURFACE) },
    () => anySurface(random),
  );

  // The last object is the ground, at the origin, where two streets cross.
  const shapeOf = new Uint32Array(count).fill(ground);
  const positions = new Float32Array(count * 3);
  const headings = new Float32Array(count);
  const centreOf = (block: number): number => (block - Math.floor(side / 2) + 0.5) * BLOCK;
  for (let object = 0; object < count - 1; object++) {
    const block = Math.floor(object / OBJECTS_PER_BLOCK);
    const nth = object % OBJECTS_PER_BLOCK;
    const [x, y, z] = placeInBlock(random, nth);
    const place = [centreOf(block % side) + x, y, centreOf(Math.floor(block / side)) + z];
    positions.set(place, object * 3);
    const isBuilding = nth < BUILDINGS_PER_BLOCK;
    shapeOf[object] = isBuilding
      ? choose(random, buildingCount)
      : buildingCount + choose(random, shapeCount - buildingCount);
    headings[object] = (isBuilding ? choose(random, 4) : 4 * random()) * Math.PI / 2;
  }

  return {
    shapes,
    surfaces,
    count,
    shapeOf,
    surfaceOf: numbered(count, () => choose(random, surfaces.length)),
    positions,
    headings,
    lens: { fovY: 50 * Math.PI / 180, near: 0.5, far: (side + 4) * BLOCK },
    pose(seconds) {
      // To and fro, so that a quick contender, which draws more frames, sees the same views.
      const z = BLOCK / 2 + 10 * Math.sin(seconds / 2);
      const aside = 0.3 * Math.sin(seconds);
      return { eye: [0, EYE_HEIGHT, z], target: [aside, EYE_HEIGHT + 0.15, z - 1] };
    },
  };
}
