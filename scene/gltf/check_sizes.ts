import type { SceneError } from "../error.ts";
import { COMPONENT_COUNTS, COMPONENT_TYPES } from "./accessors.ts";
import { keyAccessors } from "./channels.ts";
import { DRACO, extensionOf, MESHOPT, MESHOPT_KHR } from "./extensions.ts";
import type { Job } from "./job.ts";
import type { GLTF } from "./library.ts";
import { invalid } from "./messages.ts";

/** Meshopt's best case, a constant attribute, shrinks by a little over a thousand. */
const MAX_MESHOPT_RATIO = 2048;
/**
 * An accessor with no data takes no bytes of the file, whatever its count. So it may be longer than
 * this only if an accessor with real data is as long.
 */
const MAX_UNBACKED_ELEMENTS = 2 ** 16;
/** The counts of Draco's accessors cannot be checked yet, so at most this much counts as real. */
const MAX_CLAIMED_ELEMENTS = 2 ** 22;

/** A range of a buffer. */
interface Span {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

interface MeshoptSpan extends Span {
  readonly count: number;
  readonly byteStride: number;
}

/** Where a view's compressed bytes are, if it is compressed. */
export function meshoptSpan(view: GLTF.IBufferView): MeshoptSpan | undefined {
  return extensionOf(view, MESHOPT) ?? extensionOf(view, MESHOPT_KHR);
}

/** Refuses any count or range that the file's bytes cannot hold, before memory is taken for it. */
export function checkSizes(json: GLTF.IGLTF, job: Job): void {
  const { accessors = [], bufferViews = [], buffers = [] } = json;
  const viewLengths = bufferViews.map((view, index) => {
    const packed = meshoptSpan(view);
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    if (byteOffset + byteLength > buffers[buffer].byteLength) {
      invalid(
        `buffer view ${index} ends at byte ${byteOffset + byteLength}, ` +
          `but buffer ${buffer} has only ${buffers[buffer].byteLength}`,
      );
    }
    if (!packed) return byteLength;
    const unpacked = packed.count * packed.byteStride;
    if (unpacked > byteLength * MAX_MESHOPT_RATIO) {
      invalid(`buffer view ${index} has a count of ${packed.count} in only ${byteLength} bytes`);
    }
    job.reserve("geometry", unpacked);
    return unpacked;
  });

  const checkRun = (
    what: string,
    at: Partial<GLTF.IAccessor>,
    count: number,
    size: number,
  ): void => {
    const view = at.bufferView!;
    const stride = bufferViews[view].byteStride || size;
    if (stride < size) invalid(`${what} has ${size}-byte elements only ${stride} bytes apart`);
    const end = count > 0 ? (at.byteOffset ?? 0) + (count - 1) * stride + size : 0;
    if (end <= viewLengths[view]) return;
    invalid(
      `${what} has a count of ${count}, which needs ${end} bytes, ` +
        `but buffer view ${view} has only ${viewLengths[view]}`,
    );
  };

  const decoded = dracoAccessors(json);
  // How many of an accessor's elements the file has real data for.
  const backedCount = ({ bufferView, count, sparse }: GLTF.IAccessor, index: number): number => {
    if (bufferView !== undefined) return count;
    return decoded.has(index) ? Math.min(count, MAX_CLAIMED_ELEMENTS) : sparse?.count ?? 0;
  };
  const longest = accessors.map(backedCount).reduce(
    (a, b) => Math.max(a, b),
    MAX_UNBACKED_ELEMENTS,
  );
  const checkAccessor = (accessor: GLTF.IAccessor, index: number): void => {
    const { count, sparse, type, componentType } = accessor;
    const what = `accessor ${index}`;
    const size = COMPONENT_COUNTS[type] * COMPONENT_TYPES[componentType].bytes;
    if (accessor.bufferView !== undefined) checkRun(what, accessor, count, size);
    else if (count > longest && !decoded.has(index)) {
      invalid(`${what} has a count of ${count} and no data`);
    }
    if (sparse) {
      const indexSize = COMPONENT_TYPES[sparse.indices.componentType].bytes;
      checkRun(`sparse ${what}`, sparse.indices, sparse.count, indexSize);
      checkRun(`sparse ${what}`, sparse.values, sparse.count, size);
    }
    job.reserve("geometry", count * size);
  };
  const keys = keyAccessors(json);
  accessors.forEach((accessor, index) => {
    try {
      checkAccessor(accessor, index);
    } catch (error) {
      if (!keys.has(index) || (error as SceneError).code !== "invalid-model") throw error;
      // Its clip then finds it empty, and warns.
      accessors[index] = { type: accessor.type, componentType: accessor.componentType, count: 0 };
    }
  });
}

/** The accessors that Draco fills, with as many elements as it finds and not as many as they claim. */
function dracoAccessors({ meshes = [] }: GLTF.IGLTF): Set<number | undefined> {
  return new Set(
    meshes.flatMap((mesh) => mesh.primitives ?? []).flatMap((primitive) => {
      const packed = extensionOf<GLTF.IMeshPrimitive>(primitive, DRACO);
      if (!packed) return [];
      const names = Object.keys(packed.attributes ?? {});
      return [...names.map((name) => primitive.attributes?.[name]), primitive.indices];
    }),
  );
}
