// The studio's light on surfaces that face every way, against integrals of glTF's BRDF.
import { axisAngle, Camera, Mesh, Scene, standardMaterial, type Vec3 } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { pixelAt } from "../support/image.ts";
import {
  cross,
  dot,
  type Finish,
  glossy,
  GOLDEN_ANGLE,
  matte,
  meanOf,
  mirrored,
  scaled,
  studio,
  sum,
  tilted,
  unit,
} from "./optics.ts";
import { linear, pixelTest, type Stage } from "./stage.ts";

const EDGE = 24;
/** Keeps the brightest soft box from clipping. */
const EXPOSURE = 1 / 6.5;
const DEGREE = Math.PI / 180;

/** The turns of a camera towards the six sides of a cube. */
const TURNS = [
  ...[0, 90, 180, 270].map((angle) => axisAngle([0, 1, 0], angle * DEGREE)),
  ...[90, 270].map((angle) => axisAngle([1, 0, 0], angle * DEGREE)),
];

function turned([x, y, z, w]: typeof TURNS[number], vector: Vec3): Vec3 {
  const twice = scaled(cross([x, y, z], vector), 2);
  return sum(vector, sum(scaled(twice, w), cross([x, y, z], twice)));
}

interface Tile {
  normal: Vec3;
  eye: Vec3;
  solidAngle: number;
  luminance: number;
}

/** Surrounds a camera with tiles of one pixel, each seen `angle` from its normal, and reads them. */
async function tilesAround(stage: Stage, finish: Finish, angle: number): Promise<Tile[]> {
  const side = Array.from({ length: EDGE * EDGE }, (_, pixel) => {
    const column = pixel % EDGE;
    const row = Math.floor(pixel / EDGE);
    const centre: Vec3 = [(2 * column + 1) / EDGE - 1, 1 - (2 * row + 1) / EDGE, -1];
    const eye = unit(scaled(centre, -1));
    return { column, row, centre, eye, normal: tilted(eye, angle, pixel * GOLDEN_ANGLE) };
  });
  const corners: Vec3[] = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]];
  const mesh = new Mesh({
    positions: new Float32Array(
      side.flatMap(({ centre }) => corners.flatMap((at) => sum(centre, scaled(at, 1 / EDGE)))),
    ),
    normals: new Float32Array(side.flatMap(({ normal }) => corners.flatMap(() => normal))),
  });
  const { color, metallic, roughness } = finish;
  const scene = new Scene();
  const material = standardMaterial({ baseColor: [color, color, color], metallic, roughness });
  const object = scene.add(mesh, material);
  const projection = { type: "perspective", fovY: 90 * DEGREE, near: 0.1 } as const;

  const tiles: Tile[] = [];
  for (const rotation of TURNS) {
    object.setRotation(...rotation);
    const camera = new Camera({ rotation, projection, exposure: EXPOSURE, toneMapping: "none" });
    const image = await stage.draw(scene, camera);
    tiles.push(...side.map(({ column, row, centre, eye, normal }) => ({
      normal: turned(rotation, normal),
      eye: turned(rotation, eye),
      solidAngle: (2 / EDGE) ** 2 / dot(centre, centre) ** 1.5,
      luminance: linear(pixelAt(image, column, row)[1]) / EXPOSURE,
    })));
  }
  return tiles;
}

/**
 * The share of the light that a surface sends back. Light adds up, so the mean over every way to
 * turn the surface and the eye together is what a furnace of the studio's mean would show.
 */
function albedoOf(tiles: Tile[]) {
  const total = tiles.reduce((total, tile) => total + tile.luminance * tile.solidAngle, 0);
  return total / (4 * Math.PI) / meanOf(studio);
}

/** The sum of the errors as a share of the light expected. */
function errorOf(tiles: Tile[], expected: (tile: Tile) => number) {
  let error = 0;
  let total = 0;
  for (const tile of tiles) {
    const luminance = expected(tile);
    error += Math.abs(tile.luminance - luminance);
    total += luminance;
  }
  return error / total;
}

function assertBelow(error: number, tolerance: number, what: unknown) {
  assert.ok(error < tolerance, `${JSON.stringify(what)} is off by ${error}`);
}

async function whiteFurnace(stage: Stage) {
  for (const metallic of [0, 1]) {
    for (const roughness of [0, 0.5, 1]) {
      for (const degrees of [0, 70]) {
        const tiles = await tilesAround(stage, { color: 1, metallic, roughness }, degrees * DEGREE);
        // So many tiles sample the soft boxes to about 1%.
        assertBelow(Math.abs(albedoOf(tiles) - 1), 0.02, { metallic, roughness, degrees });
      }
    }
  }
}

async function blackFurnace(stage: Stage) {
  for (const roughness of [0, 0.5]) {
    for (const degrees of [0, 60, 75]) {
      const tiles = await tilesAround(
        stage,
        { color: 0, metallic: 0, roughness },
        degrees * DEGREE,
      );
      const eye = tilted([0, 0, 1], degrees * DEGREE, 0);
      const expected = glossy(() => 1, 0.04, roughness, [0, 0, 1], eye);
      // A dark surface spans few levels, and the reference leaves out second bounces.
      assertBelow(Math.abs(albedoOf(tiles) / expected - 1), 0.05, { roughness, degrees });
    }
  }
}

async function mirror(stage: Stage) {
  for (const degrees of [0, 35, 70]) {
    const tiles = await tilesAround(
      stage,
      { color: 1, metallic: 1, roughness: 0 },
      degrees * DEGREE,
    );
    const error = errorOf(tiles, ({ normal, eye }) => studio(mirrored(eye, normal)));
    // The map's texels soften the edges of the soft boxes.
    assertBelow(error, 0.02, { degrees });
  }
}

async function roughMetal(stage: Stage) {
  for (const roughness of [0.3, 0.6, 1]) {
    // A prefiltered map has round lobes. That is right head-on, but true ones stretch with the angle.
    for (const [degrees, tolerance] of [[0, 0.08], [40, 0.1]]) {
      const tiles = await tilesAround(
        stage,
        { color: 1, metallic: 1, roughness },
        degrees * DEGREE,
      );
      const once = glossy(() => 1, 1, roughness, tiles[0].normal, tiles[0].eye);
      const error = errorOf(
        tiles.filter((_, index) => index % 17 === 0),
        ({ normal, eye }) => glossy(studio, 1, roughness, normal, eye) / once,
      );
      assertBelow(error, tolerance, { roughness, degrees });
    }
  }
}

async function paint(stage: Stage) {
  const tiles = await tilesAround(stage, { color: 0.5, metallic: 0, roughness: 1 }, 50 * DEGREE);
  const coat = glossy(() => 1, 0.04, 1, tiles[0].normal, tiles[0].eye);
  const error = errorOf(
    tiles.filter((_, index) => index % 17 === 0),
    ({ normal, eye }) =>
      glossy(studio, 0.04, 1, normal, eye) + 0.5 * (1 - coat) * matte(studio, normal),
  );
  assertBelow(error, 0.03, "grey paint");
}

// The steps share a stage, because generating the studio is most of their time.
pixelTest("reflections of the studio", async (stage, test) => {
  await test.step("white keeps all light in a furnace", () => whiteFurnace(stage));
  await test.step("black reflects more towards grazing angles", () => blackFurnace(stage));
  await test.step("a mirror shows what lies in the mirrored direction", () => mirror(stage));
  await test.step("roughness blurs as GGX does", () => roughMetal(stage));
  await test.step("matte paint shows the light that falls on it", () => paint(stage));
}, EDGE);
