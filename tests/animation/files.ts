/** Generated glTF files that move. */

import { GltfBuilder, type Json } from "../support/gltf.ts";

export interface Channel {
  /** A node and its path, or a JSON pointer. */
  readonly to: readonly [node: number, path: string] | string;
  readonly times: readonly number[];
  readonly values: readonly number[] | Int16Array | Uint8Array;
  readonly interpolation?: string;
}

const WIDTHS: Record<string, number> = { translation: 3, rotation: 4, scale: 3 };

export function animate(file: GltfBuilder, name: string, ...channels: Channel[]): Json {
  const samplers = channels.map(({ to, times, values, interpolation }) => ({
    input: file.accessor(times, 1),
    output: file.accessor(values, WIDTHS[to[1]] ?? 1, { normalized: values instanceof Int16Array }),
    interpolation,
  }));
  const targets = channels.map(({ to }) =>
    typeof to === "string"
      ? { path: "pointer", extensions: file.extension("KHR_animation_pointer", { pointer: to }) }
      : { node: to[0], path: to[1] }
  );
  const animation = {
    name,
    samplers,
    channels: targets.map((target, sampler) => ({ target, sampler })),
  };
  file.add("animations", animation);
  return animation;
}

export function turnZ(degrees: number) {
  return [0, 0, Math.sin(degrees * Math.PI / 360), Math.cos(degrees * Math.PI / 360)];
}

/** The same numbers for each of a quad's corners. */
export function corners(...numbers: number[]) {
  return [...numbers, ...numbers, ...numbers, ...numbers];
}

/**
 * One mesh of two green squares, 1 m wide, at x = -1 and x = 1. Joint "left" moves the first and its
 * child "right" the second, and the morph target "raised" lifts the second by 1 m.
 * In a second, "Lift" moves "right" 2 m up, "Drop" 2 m down, and "Raise" takes the weight to 1.
 */
export function pairFile(material?: Json) {
  const file = new GltfBuilder();
  const right = file.add("nodes", { name: "right", translation: [2, 0, 0] });
  const left = file.root({ name: "left", translation: [-1, 0, 0], children: [right] });
  const square = (x: number) => [x - .5, .5, 0, x - .5, -.5, 0, x + .5, -.5, 0, x + .5, .5, 0];
  const bind = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1];
  const primitive = {
    attributes: {
      POSITION: file.accessor([...square(-1), ...square(1)], 3),
      NORMAL: file.accessor([...corners(0, 0, 1), ...corners(0, 0, 1)], 3),
      JOINTS_0: file.accessor(Uint8Array.of(...corners(0, 0, 0, 0), ...corners(1, 0, 0, 0)), 4),
      WEIGHTS_0: file.accessor([...corners(1, 0, 0, 0), ...corners(1, 0, 0, 0)], 4),
    },
    targets: [{ POSITION: file.accessor([...corners(0, 0, 0), ...corners(0, 1, 0)], 3) }],
    indices: file.accessor(Uint16Array.of(0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7), 1),
    material: material
      ? file.add("materials", material)
      : file.unlit({ baseColorFactor: [0, 1, 0, 1] }),
  };
  const inverseBindMatrices = file.accessor([...bind(-1), ...bind(1)], 16);
  const skin = file.add("skins", { joints: [left, right], inverseBindMatrices });
  const body = file.show(primitive, { name: "body", skin });
  file.json.meshes[0].extras = { targetNames: ["raised"] };
  const times = [0, 1];
  animate(file, "Lift", { to: [right, "translation"], times, values: [2, 0, 0, 2, 2, 0] });
  animate(file, "Drop", { to: [right, "translation"], times, values: [2, 0, 0, 2, -2, 0] });
  animate(file, "Raise", { to: [body, "weights"], times, values: [0, 1] });
  return file;
}

export interface TangleOptions {
  readonly joints: number;
  /** 4 or 8. */
  readonly influences: number;
  readonly interpolation: "STEP" | "LINEAR" | "CUBICSPLINE";
}

/**
 * Random triangles on a random tree of joints, with two morph targets and a rigid part on the last
 * joint. Clips "A" and "B" change everything for two seconds. It also gives the numbers that it wrote.
 */
export function tangle(seed: number, { joints, influences, interpolation }: TangleOptions) {
  const random = () => (seed = Math.imul(seed, 1664525) + 1013904223 | 0, (seed >>> 8) / 2 ** 24);
  const some = (length: number, least = -1, most = 1) =>
    Array.from({ length }, () => Math.fround(least + (most - least) * random()));
  const unit = (v: number[]) => v.map((part) => Math.fround(part / Math.hypot(...v)));
  // Turns both large and small, since those are worked out differently, and of either sign.
  const turn = () => unit([...some(3).map((part) => part * random() ** 3), random() < .5 ? -1 : 1]);
  const makers = {
    translation: () => some(3, -.3, .3),
    rotation: turn,
    scale: () => some(3, .8, 1.2),
  };

  const file = new GltfBuilder();
  const parents = Array.from({ length: joints }, (_, joint) => Math.ceil(random() * joint) - 1);
  parents.forEach((parent, joint) => {
    const made = Object.entries(makers).map(([path, make]) => [path, make()]);
    const node = { name: `joint${joint}`, ...Object.fromEntries(made) };
    if (parent < 0) file.root(node);
    else (file.json.nodes[parent].children ??= []).push(file.add("nodes", node));
  });
  const count = 24;
  const each = (make: () => number[]) => Array.from({ length: count }, make);
  const sum = (v: number[]) => v.reduce((a, b) => a + b);
  const vertices = {
    POSITION: each(() => some(3)),
    NORMAL: each(() => unit(some(3))),
    TANGENT: each(() => [...unit(some(3)), 1]),
    TEXCOORD_0: each(() => some(2)),
  };
  const jointsOf = each(() => some(influences, 0, joints).map(Math.floor));
  const weightsOf = each(() => some(influences, .1, 1)).map((v) => v.map((w) => w / sum(v)));
  const targets = [0, 1].map(() => ({
    POSITION: each(() => random() < .3 ? [0, 0, 0] : some(3, -.3, .3)),
    NORMAL: each(() => some(3, -.3, .3)),
    TANGENT: each(() => some(3, -.3, .3)),
  }));
  const store = (arrays: Record<string, number[][]>) =>
    Object.fromEntries(
      Object.entries(arrays).map(([name, v]) => [name, file.accessor(v.flat(), v[0].length)]),
    );
  const attributes = store(vertices);
  const morphs = targets.map(store);
  for (let set = 0; set < influences / 4; set++) {
    const four = (v: number[]) => v.slice(4 * set, 4 * set + 4);
    attributes[`JOINTS_${set}`] = file.accessor(Uint16Array.from(jointsOf.flatMap(four)), 4);
    attributes[`WEIGHTS_${set}`] = file.accessor(weightsOf.flatMap(four), 4);
  }
  const binds = parents.map(() => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...some(3, -.3, .3), 1]);
  const inverseBindMatrices = file.accessor(binds.flat(), 16);
  const skin = file.add("skins", { joints: [...parents.keys()], inverseBindMatrices });
  const body = file.show({ attributes, targets: morphs }, { name: "body", skin });
  const prop = { name: "prop", mesh: file.add("meshes", { primitives: [file.quad()] }) };
  (file.json.nodes[joints - 1].children ??= []).push(file.add("nodes", prop));

  // three.js asks for the positions' bounds.
  for (const accessor of file.json.accessors.filter(({ type }: Json) => type === "VEC3")) {
    Object.assign(accessor, { min: [-1, -1, -1], max: [1, 1, 1] });
  }

  const clips = ["A", "B"].map((name) => {
    const channel = (to: [number, string], make: () => number[]) => {
      const times = [...some(1, 0, .4), ...some(1, .6, 1.4), 2];
      const key = (value = make()) => {
        const tangent = () => some(value.length, -.2, .2);
        if (interpolation !== "CUBICSPLINE") return value;
        // Opposite quaternions would take a spline through zero.
        const near = value.length === 4 && value[3] < 0 ? value.map((part) => -part) : value;
        return [...tangent(), ...near, ...tangent()];
      };
      return { to, times, values: times.flatMap(() => key()), interpolation };
    };
    const channels = [
      ...parents.flatMap((_, joint) =>
        Object.entries(makers).map(([path, make]) => channel([joint, path], make))
      ),
      channel([body, "weights"], () => some(2)),
    ];
    animate(file, name, ...channels);
    return channels;
  });
  return { file, parents, vertices, jointsOf, weightsOf, targets, binds, clips };
}
