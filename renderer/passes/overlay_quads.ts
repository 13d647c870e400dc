import type { Overlay, OverlayQuad } from "../frame/options.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct } from "../gpu/struct.ts";
import { mergeSpans, type Span } from "../resources/residents.ts";

export const QUAD = struct("Quad", {
  clip_corners: "vec4f",
  color: "vec4f",
  /** A corner in the atlas, in texels. It is negative for a plain quad. */
  source: "vec2f",
  /** 0 for a quad that copies its texels one to one. */
  source_size: "vec2f",
  size: "vec2f",
  radius: "f32",
});

interface Size {
  readonly width: number;
  readonly height: number;
}

/** The quads of all overlays in one buffer. An overlay keeps its place, so only new ones are sent. */
export class OverlayQuads {
  readonly buffer: GrowingBuffer;
  #places = new Map<Overlay, Span>();
  #floats = new Float32Array(0);
  #size: Size | undefined;

  constructor(scope: Scope) {
    this.buffer = new GrowingBuffer(scope, "overlay", ["vertex"]);
  }

  /** Gives the quads that each overlay has in the buffer. */
  update(overlays: readonly Overlay[], { width, height }: Size): Span[] {
    const isResized = width !== this.#size?.width || height !== this.#size.height;
    let kept = isResized ? new Map<Overlay, Span>() : this.#places;
    // If anything below fails, the next frame starts afresh.
    this.#size = undefined;
    let places = arrange(overlays, kept);
    if (endOf(places) * QUAD.words > this.#floats.length) {
      kept = new Map();
      places = arrange(overlays, kept);
      this.buffer.reserve(2 * endOf(places) * QUAD.bytes);
      this.#floats = new Float32Array(this.buffer.size / 4);
    }

    const written: Span[] = [];
    for (const [overlay, place] of places) {
      if (kept.has(overlay)) continue;
      overlay.quads.forEach((quad, at) => this.#describe(place.start + at, quad, width, height));
      written.push(place);
    }
    for (const { start, end } of mergeSpans(written)) {
      const floats = this.#floats.subarray(start * QUAD.words, end * QUAD.words);
      this.buffer.write(floats, start * QUAD.bytes);
    }
    this.#places = places;
    this.#size = { width, height };
    return overlays.map((overlay) => places.get(overlay)!);
  }

  #describe(index: number, quad: OverlayQuad, width: number, height: number): void {
    const floats = this.#floats;
    const start = index * QUAD.words;
    const { source = [-1, -1], sourceSize, radius = 0 } = quad;
    const left = quad.x / width * 2 - 1;
    const top = 1 - quad.y / height * 2;
    const corners = [left, top, left + quad.width / width * 2, top - quad.height / height * 2];
    floats.set(corners, start + QUAD.at.clip_corners);
    floats.set(quad.color, start + QUAD.at.color);
    floats.set(source, start + QUAD.at.source);
    floats.set(sourceSize ?? [0, 0], start + QUAD.at.source_size);
    floats.set([quad.width, quad.height], start + QUAD.at.size);
    floats[start + QUAD.at.radius] = quad.source && !sourceSize ? 0 : radius;
  }
}

/** Leaves the kept overlays where they are, and puts the others in order into the gaps. */
function arrange(overlays: readonly Overlay[], kept: Map<Overlay, Span>): Map<Overlay, Span> {
  const places = new Map<Overlay, Span>();
  for (const overlay of overlays) if (kept.has(overlay)) places.set(overlay, kept.get(overlay)!);
  if (places.size === overlays.length) return places;

  const taken = [...places.values()].sort((a, b) => b.start - a.start);
  let start = 0;
  for (const overlay of overlays) {
    if (places.has(overlay)) continue;
    const count = overlay.quads.length;
    while (start + count > (taken.at(-1)?.start ?? Infinity)) start = taken.pop()!.end;
    places.set(overlay, { start, end: start += count });
  }
  return places;
}

function endOf(places: Map<Overlay, Span>): number {
  return [...places.values()].reduce((last, { end }) => Math.max(last, end), 0);
}
