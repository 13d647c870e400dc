import type { AlphaMode, MaterialProgram } from "../../scene/mod.ts";
import type { LightingFeatures } from "../lighting/features.ts";
import type { VertexAttribute } from "../resources/vertices.ts";
import lights from "../shaders/lights.wgsl" with { type: "text" };
import lit from "../shaders/lit.wgsl" with { type: "text" };
import litByEnvironment from "../shaders/lit_by_environment.wgsl" with { type: "text" };
import litByList from "../shaders/lit_by_list.wgsl" with { type: "text" };
import microfacet from "../shaders/microfacet.wgsl" with { type: "text" };
import records from "../shaders/records.wgsl" with { type: "text" };
import surface from "../shaders/surface.wgsl" with { type: "text" };
import { block, graphFunction, recordValue, wgslType } from "./expressions.ts";
import { coordinateParameters, lower, type MaterialIr } from "./ir.ts";

/** Everything besides the graph that changes a material's shader. */
interface ShaderVariant {
  readonly attributes: readonly VertexAttribute[];
  readonly triangles: boolean;
  readonly alphaMode: AlphaMode;
  readonly doubleSided: boolean;
  /** Undefined for an unlit program. */
  readonly lighting: LightingFeatures | undefined;
}

/** The instance attributes follow the eight that a mesh can have. */
export const INSTANCE_LOCATION = 8;

/** WebGPU allows 16, less one for `front_facing`. */
const MAX_VARYINGS = 15;
const RECORD = "vertex.object_and_material.y";

/** A value that the vertex stage hands to the fragment stage. */
interface Varying {
  name: string;
  type: string;
  value: string;
  /** How it enters the `Fragment`, when not as it is. */
  store?: string;
  /** A constant of the instance, which stays out of the `Fragment`. */
  flat?: boolean;
}

/** The whole WGSL of a program: its graph, with the transform and the shading model around it. */
export function materialShader(program: MaterialProgram, variant: ShaderVariant): string {
  const ir = lower(program), { lighting } = variant;
  const varyings = varyingsFor(ir, variant);
  const carried = coordinateParameters(ir).slice(0, 4 * (MAX_VARYINGS - varyings.length));
  varyings.push(...carriers(carried));
  return [
    records,
    surface,
    lighting && lights + microfacet + lit,
    lighting?.listed && litByList,
    lighting?.environment && litByEnvironment,
    ...program.textures.map((_, slot) =>
      `@group(1) @binding(${1 + 2 * slot}) var texture${slot}: texture_2d<f32>;\n` +
      `@group(1) @binding(${2 + 2 * slot}) var sampler${slot}: sampler;\n`
    ),
    vertexStage(variant.attributes, varyings),
    graphFunction(ir, { tangents: varyings.some(({ name }) => name === "tangent"), carried }),
    fragmentStage(ir, variant, varyings),
  ].filter(Boolean).join("\n");
}

/** Only what the graph and the model read, since each varying costs every vertex and fragment. */
function varyingsFor(ir: MaterialIr, { attributes, lighting }: ShaderVariant): Varying[] {
  const uses = (operation: string, immediate?: number): boolean =>
    ir.instructions.some((it) => it.operation === operation && it.immediates[0] === immediate);
  const widthOf = (name: string): number => attributes.find((it) => it.name === name)?.width ?? 0;
  const oriented = lighting !== undefined || uses("surfaceNormal") || uses("normalMap");
  const candidates: [needed: boolean, varying: Varying][] = [
    [oriented, { name: "position", type: "vec3f", value: "position" }],
    [uses("localPosition"), { name: "local_position", type: "vec3f", value: "vertex.position" }],
    [oriented && widthOf("normal") > 0, {
      name: "normal",
      type: "vec3f",
      value: "transform_normal(basis, vertex.normal) * (*object).normal_scale",
      store: "fragment.normal = unit(in.normal);",
    }],
    [uses("normalMap") && widthOf("normal") > 0 && widthOf("tangent") > 0, {
      name: "tangent",
      type: "vec4f",
      value: "vec4f(basis * vertex.tangent.xyz, vertex.tangent.w * sign((*object).normal_scale))",
    }],
    [uses("vertexColor") && widthOf("color") > 0, {
      name: "color",
      type: "vec4f",
      value: widthOf("color") === 3 ? "vec4f(vertex.color, 1.0)" : "vertex.color",
    }],
    ...[0, 1, 2, 3].map((set): [boolean, Varying] => [uses("uv", set) && widthOf(`uv${set}`) > 0, {
      name: `uv${set}`,
      type: "vec2f",
      value: `vertex.uv${set}`,
      store: `fragment.uv[${set}] = in.uv${set};`,
    }]),
    [true, { name: "material", type: "u32", value: RECORD, flat: true }],
  ];
  return candidates.filter(([needed]) => needed).map(([, varying]) => varying);
}

/**
 * Hands parameters to the fragment stage as varyings. Lavapipe reads no storage for the helper
 * pixels beside a triangle, so UVs that depend on a record there would have wild derivatives.
 */
function carriers(offsets: readonly number[]): Varying[] {
  return Array.from({ length: Math.ceil(offsets.length / 4) }, (_, index) => {
    const parts = [0, 1, 2, 3].map((part) =>
      recordValue(offsets[4 * index + part] ?? 0, 1, RECORD)
    );
    return {
      name: `carried${index}`,
      type: "vec4f",
      value: `vec4f(${parts.join(", ")})`,
      flat: true,
    };
  });
}

function vertexStage(attributes: readonly VertexAttribute[], varyings: Varying[]): string {
  return [
    block("struct Vertex", [
      ...attributes.map((it) => `@location(${it.location}) ${it.name}: ${wgslType(it.width)},`),
      `@location(${INSTANCE_LOCATION}) object_position: vec3f,`,
      `@location(${INSTANCE_LOCATION + 1}) object_and_material: vec2u,`,
    ]),
    block("struct Varyings", [
      "@builtin(position) clip: vec4f,",
      ...varyings.map(({ name, type, flat }, location) =>
        `@location(${location}) ${flat ? "@interpolate(flat) " : ""}${name}: ${type},`
      ),
    ]),
    block("@vertex\nfn vertex_main(vertex: Vertex) -> Varyings", [
      "let object = &objects[vertex.object_and_material.x];",
      "let basis = mat3x3f((*object).x_axis, (*object).y_axis, (*object).z_axis);",
      "let position = basis * vertex.position + vertex.object_position;",
      "var out: Varyings;",
      "out.clip = view.relative_to_clip * vec4f(position, 1.0);",
      ...varyings.map(({ name, value }) => `out.${name} = ${value};`),
      "return out;",
    ]),
  ].join("\n");
}

function fragmentStage(ir: MaterialIr, variant: ShaderVariant, varyings: Varying[]): string {
  const { alphaMode, doubleSided, triangles, lighting } = variant;
  const has = (wanted: string): boolean => varyings.some(({ name }) => name === wanted);
  const inputs = `in: Varyings${doubleSided ? ", @builtin(front_facing) front: bool" : ""}`;
  const faceNormal = triangles ? "flat_normal(in.position) * fragment.side" : "-view.forward";
  const cutoff = recordValue(ir.record.alphaCutoff, 1);
  return block(`@fragment\nfn fragment_main(${inputs}) -> @location(0) vec4f`, [
    "var fragment: Fragment;",
    "fragment.color = vec4f(1.0);",
    `fragment.side = ${doubleSided && triangles ? "select(-1.0, 1.0, front)" : "1.0"};`,
    ...varyings.map(({ name, store, flat }) =>
      flat ? undefined : store ?? `fragment.${name} = in.${name};`
    ),
    has("position") && !has("normal") && `fragment.normal = ${faceNormal};`,
    "let surface = evaluate(fragment, in);",
    alphaMode === "mask" && `if surface.base_color.a < ${cutoff} { discard; }`,
    `let alpha = ${alphaMode === "blend" ? "saturate(surface.base_color.a)" : "1.0"};`,
    ...shadingModel(lighting, triangles || has("normal")),
    "return vec4f(color, alpha);",
  ]);
}

/** Statements that turn `surface` into `color`. Alpha comes before tone mapping, so glints stay bright. */
function shadingModel(lighting: LightingFeatures | undefined, hasNormal: boolean): string[] {
  if (!lighting) return ["let color = surface.base_color.rgb * alpha;"];
  // glTF leaves points and lines without normals unlit.
  if (!hasNormal) {
    return ["let color = develop((surface.base_color.rgb + surface.emissive) * alpha);"];
  }
  const terms = [
    "surface.emissive",
    "sunlight(shading)",
    lighting.listed && "listed_light(shading, in.clip.xy)",
    lighting.environment && "environment_light(shading) * surface.occlusion",
  ];
  return [
    "let shading = prepare_shading(in.position, surface);",
    `let color = develop((${terms.filter(Boolean).join(" + ")}) * alpha);`,
  ];
}
