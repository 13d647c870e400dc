/** Tells from a sample of its triangles whether a model would be lost against a dark background. */

import { type Material, type Mesh, type SceneObject, type Vec3, vec3 } from "../common_api.ts";

/** Under the studio's light, a base colour below this is hard to tell from the usual background. */
const DARK_LUMINANCE = 0.05;
/** The share of its area that makes a model dark. */
const DARK_SHARE = 0.4;
/** Of each submesh, and of the objects. */
const MAX_SAMPLES = 256;
const LUMINANCE: Vec3 = [0.2126, 0.7152, 0.0722];
const WHITE: Vec3 = [1, 1, 1];

interface Sample {
  /** Of the primitives that it stands for. */
  readonly area: number;
  readonly luminance: number;
}

export function isDark(objects: readonly SceneObject[]): boolean {
  const samples = spreadOver(objects.length).flatMap((index) => samplesOf(objects[index]));
  const areaOf = (some: Sample[]): number => some.reduce((sum, { area }) => sum + area, 0);
  const dark = samples.filter(({ luminance }) => luminance < DARK_LUMINANCE);
  return areaOf(dark) > DARK_SHARE * areaOf(samples);
}

/** Indices below `count`, evenly spaced. */
function spreadOver(count: number): number[] {
  const length = Math.min(count, MAX_SAMPLES);
  return Array.from({ length }, (_, nth) => Math.floor(nth * count / length));
}

function samplesOf({ mesh, materials, worldMatrix }: SceneObject): Sample[] {
  // Lines and points have no area. They count only where a model has nothing else.
  const corners = { triangles: 3, lines: 2, points: 1 }[mesh.topology];
  return mesh.submeshes.flatMap(({ start, count }, submesh) => {
    const chosen = spreadOver(count / corners);
    return chosen.map((primitive) => {
      const first = start + corners * primitive;
      const vertices = [...mesh.indices.subarray(first, first + corners)];
      const [a, b, c] = vertices.map((vertex) =>
        vec3.transformPoint(meanOf(mesh.positions, mesh, [vertex]), worldMatrix)
      );
      const area = c ? vec3.length(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))) : 1e-30;
      const luminance = luminanceAt(mesh, materials[submesh] ?? materials[0], vertices);
      return { area: area * count / corners / chosen.length, luminance };
    });
  });
}

/** Of the base colour and the glow, in the middle of a primitive. */
function luminanceAt(mesh: Mesh, material: Material, vertices: readonly number[]): number {
  const uv = mesh.uvs[0] ? meanOf(mesh.uvs[0], mesh, vertices) : WHITE;
  const tint = mesh.colors ? meanOf(mesh.colors, mesh, vertices) : WHITE;
  const base = vec3.multiply(colorAt(material, "baseColor", uv) ?? WHITE, tint);
  return vec3.dot(vec3.add(base, colorAt(material, "emissive", uv) ?? [0, 0, 0]), LUMINANCE);
}

/** A parameter times its texture, if the material has that parameter. */
function colorAt(material: Material, name: string, [u, v]: Vec3): Vec3 | undefined {
  const { program, textures } = material;
  if (!program.parameters.has(name)) return undefined;
  const [red, green = red, blue = red] = material.get(name);
  const texture = textures[program.textures.indexOf(`${name}Texture`)];
  if (!texture) return [red, green, blue];
  const { width, height, pixels } = texture;
  const wrapped = (at: number, edge: number): number =>
    (Math.floor(at * edge) % edge + edge) % edge;
  const texel = 4 * (wrapped(v, height) * width + wrapped(u, width));
  const linear = (channel: number): number => (pixels[texel + channel] / 255) ** 2.2;
  return [red * linear(0), green * linear(1), blue * linear(2)];
}

/** The mean of an attribute's first three numbers over some vertices. */
function meanOf(values: Float32Array, { vertexCount }: Mesh, vertices: readonly number[]): Vec3 {
  const width = values.length / vertexCount;
  const mean = (part: number): number =>
    vertices.reduce((sum, vertex) => sum + values[vertex * width + part], 0) / vertices.length;
  return [mean(0), mean(1), width > 2 ? mean(2) : 0];
}
