/** What glTF's layers should do to light, from their specifications and from wave optics. */
import type { Vec3 } from "../../scene/mod.ts";
import { dot, GOLDEN_ANGLE, sum, tilted, unit } from "./optics.ts";

const UP: Vec3 = [0, 0, 1];

/** Evenly spread over the sphere. */
export function directions(count: number): Vec3[] {
  return Array.from(
    { length: count },
    (_, nth) => tilted(UP, Math.acos(1 - (2 * nth + 1) / count), nth * GOLDEN_ANGLE),
  );
}

/** A GGX lobe of perfect mirrors around +Z, times the cosine. The alphas are along X and Y. */
export function mirrors(alphaX: number, alphaY: number, eye: Vec3, light: Vec3) {
  if (light[2] <= 0) return 0;
  const [x, y, z] = unit(sum(eye, light));
  const spread = (x / alphaX) ** 2 + (y / alphaY) ** 2 + z * z;
  const lambda = ([x, y, z]: Vec3) => (Math.hypot(alphaX * x, alphaY * y, z) / z - 1) / 2;
  return 1 / (Math.PI * alphaX * alphaY * spread ** 2) / (1 + lambda(eye) + lambda(light)) /
    (4 * eye[2]);
}

export function schlick(headOn: number, grazing: number, eye: Vec3, light: Vec3) {
  return headOn + (grazing - headOn) * (1 - dot(eye, unit(sum(eye, light)))) ** 5;
}

/** White fibres around +Z, times the cosine. */
export function fibres(roughness: number, eye: Vec3, light: Vec3) {
  if (light[2] <= 0) return 0;
  const alpha = roughness ** 2;
  const between = (rough: number, smooth: number) => rough + (smooth - rough) * (1 - alpha) ** 2;
  const exponent = (x: number) =>
    between(21.5473, 25.3245) / (1 + between(3.82987, 3.32435) * x ** between(0.19823, 0.16801)) +
    between(-1.9776, -1.27393) * x + between(-4.32054, -4.85967);
  const lambda = (x: number) =>
    Math.exp(x < 0.5 ? exponent(x) : 2 * exponent(0.5) - exponent(1 - x));
  const sine = Math.sqrt(Math.max(0, 1 - unit(sum(eye, light))[2] ** 2));
  const distribution = (2 + 1 / alpha) * sine ** (1 / alpha) / (2 * Math.PI);
  return distribution / (1 + lambda(eye[2]) + lambda(light[2])) / (4 * eye[2]);
}

const SPHERE = directions(20_000);

/** The integral of a lobe over all directions of the light. */
export function integral(lobe: (light: Vec3) => number) {
  return SPHERE.reduce((total, light) => total + lobe(light), 0) * 4 * Math.PI / SPHERE.length;
}

/** Wyman, Sloan and Shirley's fit of the CIE 1931 observer, as linear sRGB. */
function observer(wavelength: number): Vec3 {
  const peak = (middle: number, below: number, above: number) =>
    Math.exp(-0.5 * ((wavelength - middle) / (wavelength < middle ? below : above)) ** 2);
  const xyz: Vec3 = [
    1.056 * peak(599.8, 37.9, 31) + 0.362 * peak(442, 16, 26.7) - 0.065 * peak(501.1, 20.4, 26.2),
    0.821 * peak(568.8, 46.9, 40.5) + 0.286 * peak(530.9, 16.3, 31.1),
    1.217 * peak(437, 11.8, 36) + 0.681 * peak(459, 26, 13.8),
  ];
  return [
    dot([3.2405, -1.5371, -0.4985], xyz),
    dot([-0.9693, 1.876, 0.0416], xyz),
    dot([0.0556, -0.204, 1.0572], xyz),
  ];
}

/** What a film on a base reflects head on: Airy's formula, summed over the visible spectrum. */
export function filmColor(nanometres: number, filmIor: number, baseIor: number) {
  const top = (1 - filmIor) / (1 + filmIor);
  const bottom = (filmIor - baseIor) / (filmIor + baseIor);
  return [0, 1, 2].map((channel) => {
    let reflected = 0;
    let white = 0;
    for (let wavelength = 380; wavelength <= 780; wavelength += 5) {
      const beat = 2 * top * bottom * Math.cos(4 * Math.PI * filmIor * nanometres / wavelength);
      const weight = observer(wavelength)[channel];
      reflected += weight * (top ** 2 + bottom ** 2 + beat) / (1 + (top * bottom) ** 2 + beat);
      white += weight;
    }
    return Math.max(0, reflected / white);
  });
}
