/** Small pieces of WGSL text. */

export function wgslType(width: number): string {
  return width === 1 ? "f32" : `vec${width}f`;
}

/** A braced block of the lines that apply. */
export function block(head: string, lines: readonly (string | false | undefined)[]): string {
  return `${head} {\n${lines.filter(Boolean).map((line) => `    ${line}\n`).join("")}}\n`;
}

/** Reads `width` floats of the material's record. */
export function recordValue(offset: number, width: number): string {
  const components = "xyzw".slice(offset % 4, offset % 4 + width);
  return `materials[point.material + ${offset >> 2}u].${components}`;
}

/** The head of the hook that gives a surface its colour. */
export const SHADE = "fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f";
