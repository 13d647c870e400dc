import { type App, Camera, type Vec3, type View } from "../common_api.ts";

/** A part of the frame, in fractions of it. */
export type Area = NonNullable<View["area"]>;

type Tile = readonly [x: number, y: number, width: number, height: number];

export const WHOLE_FRAME: Area = { x: 0, y: 0, width: 1, height: 1 };

/** In logical pixels. In less, a model would be too small to be worth moving there. */
const MIN_ROOM = 160;

/** For 1 to 4 views: their parts of the frame, the main camera's first. */
const TILINGS: readonly (readonly Tile[])[] = [
  [[0, 0, 1, 1]],
  [[0, 0, 0.5, 1], [0.5, 0, 0.5, 1]],
  [[0, 0, 0.5, 1], [0.5, 0, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5]],
  [[0, 0, 0.5, 0.5], [0.5, 0, 0.5, 0.5], [0, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5]],
];

/** From the left, above and below. All are somewhat in front, so that flat things show too. */
const VANTAGES: readonly Vec3[] = [[-0.8, 0.5, 1], [0, 1, 0.6], [0.8, -0.55, 1]];

/** The main camera, and others like it that have their directions and are still to be placed. */
export function camerasFor(main: Camera, count: number): Camera[] {
  if (!TILINGS[count - 1]) throw new RangeError(`Cannot show ${count} views: give 1, 2, 3 or 4`);
  const { projection, exposure, toneMapping, ambientOcclusion, debugView } = main;
  const lens = { projection, exposure, toneMapping, ambientOcclusion, debugView };
  const others = VANTAGES.slice(0, count - 1);
  return [main, ...others.map((position) => new Camera({ ...lens, position, target: [0, 0, 0] }))];
}

/** Where the room to the right of the GPU panel starts, in logical pixels. 0 if there is too little. */
export function panelEdge({ panelArea, layer }: App): number {
  const edge = panelArea ? panelArea.x + panelArea.width : 0;
  return layer.size.width - edge < MIN_ROOM ? 0 : edge;
}

/** Views that fill an area. */
export function tileViews(cameras: readonly Camera[], room: Area): View[] {
  return TILINGS[cameras.length - 1].map(([x, y, width, height], index) => ({
    camera: cameras[index],
    area: {
      x: room.x + x * room.width,
      y: room.y + y * room.height,
      width: width * room.width,
      height: height * room.height,
    },
  }));
}
