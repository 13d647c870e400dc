/** The formulas of glTF 2.0 (its appendix on interpolation, and its section on skins), written plainly. */

import type { tangle } from "./files.ts";

type Tangle = ReturnType<typeof tangle>;

const dot = (a: number[], b: number[]) => a.reduce((sum, part, i) => sum + part * b[i], 0);
const unit = (v: number[]) => v.map((part) => part / Math.hypot(...v));
const cross = (a: number[], b: number[]) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

function combine(...terms: [number, number[]][]) {
  return terms[0][1].map((_, i) => terms.reduce((sum, [weight, v]) => sum + weight * v[i], 0));
}

function sample({ to, times, values, interpolation }: Tangle["clips"][0][0], time: number) {
  const isCubic = interpolation === "CUBICSPLINE";
  const width = values.length / times.length / (isCubic ? 3 : 1);
  const part = (key: number, which: number) => {
    const at = (isCubic ? 3 * key + which : key) * width;
    return values.slice(at, at + width);
  };
  const finish = to[1] === "rotation" ? unit : (v: number[]) => v;
  const k = times.findLastIndex((start) => start <= time);
  const v = (key: number) => isCubic ? part(key, 1) : finish(part(key, 1));
  if (k < 0 || k === times.length - 1 || interpolation === "STEP") return finish(v(Math.max(k, 0)));
  const span = times[k + 1] - times[k];
  const t = (time - times[k]) / span;
  if (isCubic) {
    return finish(combine(
      [2 * t ** 3 - 3 * t ** 2 + 1, v(k)],
      [span * (t ** 3 - 2 * t ** 2 + t), part(k, 2)],
      [-2 * t ** 3 + 3 * t ** 2, v(k + 1)],
      [span * (t ** 3 - t ** 2), part(k + 1, 0)],
    ));
  }
  if (to[1] !== "rotation") return combine([1 - t, v(k)], [t, v(k + 1)]);
  const cosine = dot(v(k), v(k + 1));
  const angle = Math.acos(Math.abs(cosine));
  return combine(
    [Math.sin(angle * (1 - t)) / Math.sin(angle), v(k)],
    [Math.sign(cosine) * Math.sin(angle * t) / Math.sin(angle), v(k + 1)],
  );
}

function apply(m: number[], v: number[]) {
  return combine(...v.map((part, i): [number, number[]] => [part, m.slice(4 * i, 4 * i + 4)]));
}

function multiply(a: number[], b: number[]) {
  return [0, 4, 8, 12].flatMap((at) => apply(a, b.slice(at, at + 4)));
}

function matrixOf(translation: number[], [x, y, z, w]: number[], scale: number[]) {
  const axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].flatMap((axis, i) => {
    const twice = cross([2 * x, 2 * y, 2 * z], axis);
    const turned = combine([1, axis], [w, twice], [1, cross([x, y, z], twice)]);
    return [...turned.map((part) => part * scale[i]), 0];
  });
  return [...axes, ...translation, 1];
}

/** The joints' matrices and the body's vertices, in the model's space, at a time of clip "A". */
export function expectedPose(made: Tangle, time: number) {
  const { parents, vertices, jointsOf, weightsOf, targets, binds, clips } = made;
  const values = clips[0].map((channel) => sample(channel, time));
  const worlds: number[][] = [];
  parents.forEach((parent, joint) => {
    const local = matrixOf(values[3 * joint], values[3 * joint + 1], values[3 * joint + 2]);
    worlds.push(parent < 0 ? local : multiply(worlds[parent], local));
  });
  const posed = jointsOf.map((joints, vertex) => {
    const morphed = (name: "POSITION" | "NORMAL" | "TANGENT") =>
      combine(
        [1, vertices[name][vertex].slice(0, 3)],
        ...targets.map((it, i): [number, number[]] => [values.at(-1)![i], it[name][vertex]]),
      );
    const skin = combine(
      ...joints.map((
        joint,
        i,
      ): [number, number[]] => [weightsOf[vertex][i], multiply(worlds[joint], binds[joint])]),
    );
    const [x, y, z] = [0, 4, 8].map((at) => skin.slice(at, at + 3));
    const [a, b, c] = morphed("NORMAL").map((part) => part / dot(x, cross(y, z)));
    return {
      position: apply(skin, [...morphed("POSITION"), 1]).slice(0, 3),
      normal: unit(combine([a, cross(y, z)], [b, cross(z, x)], [c, cross(x, y)])),
      tangent: [
        ...unit(apply(skin, morphed("TANGENT")).slice(0, 3)),
        Math.sign(dot(x, cross(y, z))),
      ],
    };
  });
  return {
    worlds,
    positions: posed.flatMap(({ position }) => position),
    normals: posed.flatMap(({ normal }) => normal),
    tangents: posed.flatMap(({ tangent }) => tangent),
    prop: [[-1, 1], [-1, -1], [1, -1], [1, 1]]
      .flatMap((corner) => apply(worlds.at(-1)!, [...corner, 0, 1]).slice(0, 3)),
  };
}
