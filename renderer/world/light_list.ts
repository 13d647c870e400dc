import type { LightState, Vec3 } from "../../scene/mod.ts";
import { length, scale, subtract } from "../../scene/vector.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { LIGHT } from "../shading/structs.ts";

/** Past this a range changes nothing that can be seen, and its square would overflow an f32. */
const MAX_RANGE = 1e15;
/** The camera may go this far from the anchor, where an f32 is still good to a micrometre. */
const ANCHOR_REACH = 16;

/**
 * The lights as one camera's shaders read them. Their positions are measured from an anchor near the
 * camera, and each keeps its place in the list, so only those that changed are uploaded.
 */
export class LightList {
  readonly buffer: GrowingBuffer;
  /** The first directional light, which is not in the list. */
  sun: LightState | undefined;
  /** Those without a range come first. */
  listed: readonly LightState[] = [];
  unboundedCount = 0;
  anchor: Vec3 = [Infinity, Infinity, Infinity];
  #source: readonly LightState[] | undefined;
  /** What the buffer holds. */
  #uploaded: readonly LightState[] = [];

  constructor(scope: Scope) {
    this.buffer = new GrowingBuffer(scope, "lights", ["storage"]);
  }

  get hasRanged(): boolean {
    return this.listed.length > this.unboundedCount;
  }

  sync(lights: readonly LightState[], eye: Vec3): void {
    if (lights !== this.#source) this.#arrange(lights);
    const { listed } = this;
    if (listed.length === 0) return;
    if (length(subtract(eye, this.anchor)) > ANCHOR_REACH) {
      this.anchor = eye;
      this.#uploaded = [];
    }
    if (this.buffer.reserve(listed.length * LIGHT.bytes)) this.#uploaded = [];
    if (this.#uploaded === listed) return;
    for (let start = 0; start < listed.length; start++) {
      let end = start;
      while (end < listed.length && listed[end] !== this.#uploaded[end]) end++;
      if (end > start) this.#write(start, end);
      start = end;
    }
    this.#uploaded = listed;
  }

  #arrange(lights: readonly LightState[]): void {
    const sun = lights.find(({ type }) => type === "directional");
    const unbounded = lights.filter((light) => light !== sun && !isRanged(light));
    this.listed = [
      ...keepPlaces(unbounded, this.listed),
      ...keepPlaces(lights.filter(isRanged), this.listed.slice(unbounded.length)),
    ];
    this.sun = sun;
    this.unboundedCount = unbounded.length;
    this.#source = lights;
  }

  #write(start: number, end: number): void {
    const floats = new Float32Array((end - start) * LIGHT.words);
    for (let index = start; index < end; index++) {
      encodeLight(this.listed[index], this.anchor, floats, (index - start) * LIGHT.words);
    }
    this.buffer.write(floats, start * LIGHT.bytes);
  }
}

/** The lights in an order in which as many as possible are where they are in `before`. */
function keepPlaces(lights: readonly LightState[], before: readonly LightState[]): LightState[] {
  const unplaced = new Set(lights);
  const kept = lights.map((_, index) => unplaced.delete(before[index]) ? before[index] : undefined);
  const rest = unplaced.values();
  return kept.map((light) => light ?? rest.next().value!);
}

function isRanged({ type, range }: LightState): boolean {
  return type !== "directional" && range < MAX_RANGE;
}

function encodeLight(light: LightState, anchor: Vec3, out: Float32Array, start: number): void {
  const { at } = LIGHT;
  const isSpot = light.type === "spot";
  const edge = Math.cos(light.outerCone);
  const coneScale = isSpot ? 1 / Math.max(1e-6, Math.cos(light.innerCone) - edge) : 0;
  const inverseRangeSquared = isRanged(light) ? 1 / Math.max(light.range ** 2, 1e-20) : 0;
  out.set(subtract(light.position, anchor), start + at.position);
  out[start + at.inverse_range_squared] = inverseRangeSquared;
  out.set(scale(light.color, light.intensity), start + at.color);
  out[start + at.cone_scale] = coneScale;
  out.set(light.direction, start + at.direction);
  out[start + at.cone_offset] = isSpot ? -edge * coneScale : 1;
  out[start + at.directional] = Number(light.type === "directional");
}
