/** What the rest of an import must know of the animations, from JSON that nothing has checked. */

import { ANIMATION_POINTER, extensionOf } from "./extensions.ts";
import type { GLTF } from "./library.ts";

/** The entries of what should be a list of objects. */
export function listOf<T>(list: readonly T[] | undefined): readonly (Partial<T> | undefined)[] {
  return Array.isArray(list) ? list : [];
}

/** The JSON pointer to what a channel changes. A channel for a node has one too. */
export function pointerOf(channel: Partial<GLTF.IAnimationChannel> | undefined): string {
  const target = channel?.target;
  const pointer = target && extensionOf<{ pointer?: unknown }>(target, ANIMATION_POINTER)?.pointer;
  return typeof pointer === "string" ? pointer : `/nodes/${target?.node}/${target?.path}`;
}

/** The pointers to all that any animation changes. */
export function animatedPointers({ animations }: GLTF.IGLTF): Set<string> {
  return new Set(listOf(animations).flatMap((it) => listOf(it?.channels).map(pointerOf)));
}

/** The accessors that hold keys and nothing else. */
export function keyAccessors(json: GLTF.IGLTF): Set<unknown> {
  const samplers = listOf(json.animations).flatMap((it) => listOf(it?.samplers));
  const keys = new Set(samplers.flatMap((it) => [it?.input, it?.output]));
  if (keys.size === 0) return keys;
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives ?? []);
  const attributes = [
    ...primitives.flatMap(({ attributes, targets = [] }) => [attributes, ...targets]),
    ...(json.nodes ?? []).map((node) =>
      extensionOf<GLTF.IMeshPrimitive>(node, "EXT_mesh_gpu_instancing")?.attributes
    ),
  ];
  const usedOtherwise = new Set<unknown>([
    ...attributes.flatMap((it) => Object.values(it ?? {})),
    ...primitives.map(({ indices }) => indices),
    ...(json.skins ?? []).map(({ inverseBindMatrices }) => inverseBindMatrices),
  ]);
  return new Set([...keys].filter((accessor) => !usedOtherwise.has(accessor)));
}
