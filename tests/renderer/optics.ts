/** What light should do, worked out on the CPU from glTF's formulas, numerical integrals and the studio's layout. */
import type { Vec3 } from "../../scene/mod.ts";

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (
  [x, y, z]: Vec3,
  factor: number,
): Vec3 => [x * factor, y * factor, z * factor];
export const sum = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const unit = (vector: Vec3) => scaled(vector, 1 / Math.sqrt(dot(vector, vector)));
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const mirrored = (eye: Vec3, normal: Vec3) =>
  sum(scaled(normal, 2 * dot(eye, normal)), scaled(eye, -1));

const saturate = (value: number) => Math.min(1, Math.max(0, value));

/** The direction that is `angle` away from `axis`, and `roll` around it. */
export function tilted(axis: Vec3, angle: number, roll: number): Vec3 {
  const right = unit(cross(Math.abs(axis[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0], axis));
  const sideways = sum(scaled(right, Math.cos(roll)), scaled(cross(axis, right), Math.sin(roll)));
  return sum(scaled(axis, Math.cos(angle)), scaled(sideways, Math.sin(angle)));
}

/** The mean of `value` over `count` evenly spread shares of 1, each with a roll of its own. */
function spiralMean(count: number, value: (share: number, roll: number) => number) {
  let total = 0;
  for (let nth = 0; nth < count; nth++) total += value((nth + 0.5) / count, nth * GOLDEN_ANGLE);
  return total / count;
}

export interface Finish {
  color: number;
  metallic: number;
  roughness: number;
}

const fresnel = (headOn: number, cosine: number) => headOn + (1 - headOn) * (1 - cosine) ** 5;

function visibility(alpha2: number, nl: number, nv: number) {
  const slope = (cosine: number) => Math.sqrt(cosine * cosine * (1 - alpha2) + alpha2);
  return 0.5 / (nl * slope(nv) + nv * slope(nl));
}

const albedos = new Map<string, readonly [number, number]>();

/** What facets that reflect `headOn` send back of uniform light: after one bounce, and in all. */
export function lobeAlbedo(headOn: number, roughness: number, nv: number, grazing = 1) {
  const cosine = Math.round(nv * 200) / 200;
  const key = `${roughness} ${cosine}`;
  if (!albedos.has(key)) {
    const eye: Vec3 = [Math.sqrt(1 - cosine * cosine), 0, cosine];
    const of = (headOn: number) => glossy(() => 1, headOn, roughness, [0, 0, 1], eye);
    albedos.set(key, [of(0), of(1)]);
  }
  const [black, white] = albedos.get(key)!;
  const once = headOn * (white - black) + grazing * black;
  // Each further bounce traps the same share again, and reflects the mean over all angles.
  const gain = 1 / (1 - (headOn + (grazing - headOn) / 21) * (1 - white));
  return { once, gain, total: once * gain };
}

/** The luminance sent towards `eye` for each lux that comes from `light`, with every bounce. */
export function reflected(
  { color, metallic, roughness }: Finish,
  normal: Vec3,
  eye: Vec3,
  light: Vec3,
) {
  const nl = dot(normal, light);
  if (nl <= 0) return 0;
  const halfway = unit(sum(eye, light));
  const alpha2 = roughness ** 4;
  const distribution = alpha2 / (Math.PI * (dot(normal, halfway) ** 2 * (alpha2 - 1) + 1) ** 2);
  const specular = distribution * visibility(alpha2, nl, dot(normal, eye));
  const coat = fresnel(0.04, dot(eye, halfway));
  const gloss = lobeAlbedo(0.04, roughness, dot(normal, eye));
  const entering = 1 - Math.max(coat, gloss.total);
  const dielectric = entering * color / Math.PI + coat * specular * gloss.gain;
  const metal = fresnel(color, dot(eye, halfway)) * specular *
    lobeAlbedo(color, roughness, dot(normal, eye)).gain;
  return nl * ((1 - metallic) * dielectric + metallic * metal);
}

type Surroundings = (direction: Vec3) => number;

/** What microfacets that reflect `headOn` send towards `eye` after one bounce. */
export function glossy(
  around: Surroundings,
  headOn: number,
  roughness: number,
  normal: Vec3,
  eye: Vec3,
) {
  const alpha2 = roughness ** 4;
  return spiralMean(512, (share, roll) => {
    const nh = Math.sqrt((1 - share) / (1 + (alpha2 - 1) * share));
    const halfway = tilted(normal, Math.acos(Math.min(1, nh)), roll);
    const light = mirrored(eye, halfway);
    const nl = dot(normal, light);
    if (nl <= 0) return 0;
    const vh = dot(eye, halfway);
    const weight = 4 * visibility(alpha2, nl, dot(normal, eye)) * nl * vh / nh;
    return around(light) * fresnel(headOn, vh) * weight;
  });
}

/** What a white Lambertian surface shows. */
export function matte(around: Surroundings, normal: Vec3) {
  return spiralMean(
    512,
    (share, roll) => around(tilted(normal, Math.asin(Math.sqrt(share)), roll)),
  );
}

/** The mean over all directions. */
export function meanOf(around: Surroundings) {
  return spiralMean(
    20_000,
    (share, roll) => around(tilted([0, 1, 0], Math.acos(1 - 2 * share), roll)),
  );
}

/** `halfSize` is the tangent of the half-angles. The edges are soft. */
function softBox(luminance: number, place: Vec3, halfSize: [number, number]): Surroundings {
  const centre = unit(place);
  const right = unit(cross([0, 1, 0], centre));
  const up = cross(centre, right);
  return (direction) => {
    const depth = dot(direction, centre);
    if (depth <= 0) return 0;
    const within = (axis: Vec3, half: number) =>
      saturate(0.5 - (Math.abs(dot(direction, axis)) / depth - half) / 0.08);
    return luminance * within(right, halfSize[0]) * within(up, halfSize[1]);
  };
}

const SOFT_BOXES = [
  softBox(5.5, [-0.6, 0.65, 0.75], [0.4, 0.32]),
  softBox(1.3, [0.9, 0.15, 0.5], [0.25, 0.5]),
  softBox(3.5, [0.15, 0.4, -1], [0.65, 0.22]),
  softBox(1.5, [0.2, 1, -0.1], [0.35, 0.35]),
];

/** The luminance of the generated studio: a grey room with four soft boxes. */
export function studio(direction: Vec3) {
  const height = saturate((direction[1] + 0.25) / 0.35);
  const walls = 0.14 + 0.18 * height ** 2 * (3 - 2 * height) + 0.2 * saturate(direction[1]);
  return SOFT_BOXES.reduce((total, box) => total + box(direction), walls);
}
