import { requireAtLeast, SceneError } from "../error.ts";
import { groupBy } from "../group_by.ts";
import { combine, tangentDirection } from "./graph.ts";
import type { LayerOutputs } from "./layer_inputs.ts";
import { describe, type Input, type Step, toNode, typeName } from "./node.ts";
import { type GraphOutput, OUTPUTS, outputsOf, SHADING_MODELS } from "./outputs.ts";
import { findPixelOnly } from "./pixel_only.ts";
import { MAX_TEXTURES } from "./texture_slots.ts";
import type { UserBinding } from "./user_code.ts";

/** A surface that shows its colour as it is: no light, exposure or tone mapping. */
export interface UnlitGraph {
  /** Selects this model. */
  readonly model: "unlit";
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** Linear RGB, or RGBA. */
  readonly baseColor: Input<3> | Input<4>;
  /** Moves each vertex, in the mesh's own space. Normals stay as they are. */
  readonly vertexOffset?: Input<3>;
  /** The longest that `vertexOffset` gets. Without it, objects with an offset are never culled. */
  readonly maxVertexOffset?: number;
}

/** A surface lit by glTF's metallic-roughness model, with any of its layers. */
export interface MetallicRoughnessGraph extends Omit<UnlitGraph, "model">, LayerOutputs {
  /** Selects this model. */
  readonly model: "metallic-roughness";
  /** 0 by default. */
  readonly metallic?: Input<1>;
  /** 0.5 by default. */
  readonly roughness?: Input<1>;
  /** In world space; the surface's own by default. */
  readonly normal?: Input<3>;
  /** Light given off, in candela per square metre; none by default. */
  readonly emissive?: Input<3>;
  /** The share of the environment's light that arrives; 1 by default. */
  readonly occlusion?: Input<1>;
}

const MAX_NODES = 4096;

/** What a compiler reads of a program. */
interface CheckedGraph {
  /** The outputs that the graph sets. `baseColor` is always RGBA. */
  readonly outputs: Readonly<Partial<Record<GraphOutput, Step>>>;
  /** Every node that the outputs need, each after its inputs. */
  readonly nodes: readonly Step[];
  /** What its WGSL declares in bind group 3. */
  readonly bindings: readonly UserBinding[];
  /** How far a vertex may move; 0 if none does, and infinite if that is not known. */
  readonly maxVertexOffset: number;
}

/** Lists what nodes need, each after its inputs. `onTooMany` must throw. */
function sortNodes(roots: readonly Step[], onTooMany?: () => never): Step[] {
  const sorted = new Set<Step>();
  let visited = 0;
  const visit = (node: Step): void => {
    if (sorted.has(node)) return;
    if (++visited > MAX_NODES) onTooMany?.();
    for (const input of node.inputs) visit(input);
    sorted.add(node);
  };
  roots.forEach(visit);
  return [...sorted];
}

const graphs = new WeakMap<MaterialProgram, CheckedGraph>();

export function graphOf(program: MaterialProgram): CheckedGraph {
  return graphs.get(program)!;
}

/**
 * A checked material graph. It becomes one shader, which all of its materials share.
 *
 * ```ts
 * import { graph, Material, MaterialProgram, srgb } from "@gantry/gantry/scene";
 *
 * const along = graph.multiply(graph.swizzle(graph.uv(), "x"), graph.parameter("stripes", 8));
 * const striped = new MaterialProgram({
 *   model: "metallic-roughness",
 *   baseColor: graph.mix(srgb("#d9a621"), srgb("#0d1724"), graph.step(0.5, graph.fract(along))),
 * });
 * new Material(striped).set("stripes", 20);
 * ```
 */
export class MaterialProgram {
  /** Shown in errors and GPU debuggers. */
  readonly name: string;
  /** How the outputs become a colour. */
  readonly model: "unlit" | "metallic-roughness";
  /** The default of each parameter, by name. */
  readonly parameters: ReadonlyMap<string, readonly number[]>;
  /** The names of the textures that it samples. */
  readonly textures: readonly string[];

  /** Checks the graph, and throws a {@link SceneError} that names the node at fault. */
  constructor({ name, model, maxVertexOffset, ...given }: UnlitGraph | MetallicRoughnessGraph) {
    this.name = name ?? model;
    this.model = model;
    const outputs = this.#checkOutputs(given);
    const nodes = sortNodes(
      Object.values(outputs),
      () => this.#refuse(`it has more than ${MAX_NODES} nodes`),
    );
    if (maxVertexOffset !== undefined) requireAtLeast("maxVertexOffset", maxVertexOffset, 0);
    if (outputs.vertexOffset) this.#checkVertexStage(outputs.vertexOffset);
    const bindings = this.#collectBindings(nodes);
    graphs.set(this, {
      outputs,
      nodes,
      bindings,
      maxVertexOffset: outputs.vertexOffset ? maxVertexOffset ?? Infinity : 0,
    });
    this.parameters = this.#collectParameters(nodes);
    const samples = nodes.filter((node) => node.operation === "sample");
    this.textures = [...new Set(samples.map((node) => node.name!))];
    const count = this.textures.length + bindings.filter(({ kind }) => kind === "texture").length;
    if (count > MAX_TEXTURES) {
      this.#refuse(`it samples ${count} textures; the limit is ${MAX_TEXTURES}`);
    }
  }

  #checkOutputs(given: Partial<Record<GraphOutput, Input>>): CheckedGraph["outputs"] {
    if (!SHADING_MODELS.includes(this.model)) {
      this.#refuse(`its model is "${this.model}", not ${SHADING_MODELS.join(" or ")}`);
    }
    if (given.baseColor === undefined) this.#refuse("it has no baseColor");
    const known = outputsOf(this.model);
    const outputs: Partial<Record<GraphOutput, Step>> = {};
    for (const [output, input] of Object.entries(given) as [GraphOutput, Input | undefined][]) {
      if (input === undefined) continue;
      if (!known.includes(output)) this.#refuse(`"${output}" is not one of its outputs, ${known}`);
      const { width } = OUTPUTS[output];
      const node = toNode(input);
      outputs[output] = width === 4 && node.width === 3 ? toNode(combine(4, node, 1)) : node;
      if (outputs[output].width !== width) {
        const found = `${describe(node)} is a ${typeName(node.width)}`;
        this.#refuse(`${output} takes a ${typeName(width)}, but ${found}`);
      }
    }
    if (outputs.anisotropy) outputs.anisotropyDirection ??= toNode(tangentDirection());
    return outputs;
  }

  #checkVertexStage(offset: Step): void {
    for (const node of sortNodes([offset])) {
      const { operation, code, name } = node;
      if (operation === "normalMap" || operation === "screenUv") {
        this.#refuse(`vertexOffset uses ${describe(node)}, which only a pixel has`);
      }
      const use = code && findPixelOnly(code, name!);
      if (!use) continue;
      const advice = use.name.startsWith("textureSample") ? "; use textureSampleLevel" : "";
      this.#refuse(
        `vertexOffset reaches ${use.name} in "${code.name}" at line ${use.line}, which only a ` +
          `pixel can do${advice}`,
      );
    }
  }

  #collectBindings(nodes: Step[]): UserBinding[] {
    const sources = new Map(nodes.flatMap(({ code }) => code ? [[code.source, code]] : []));
    const bindings = [...sources.values()].flatMap((code) => code.bindings);
    for (const [number, sharing] of groupBy(bindings, ({ number }) => number)) {
      if (sharing.length === 1) continue;
      const names = sharing.map(({ name }) => `"${name}"`).join(" and ");
      this.#refuse(`its WGSL gives @binding(${number}) to both ${names}`);
    }
    return bindings;
  }

  #collectParameters(nodes: Step[]): Map<string, readonly number[]> {
    const parameters = new Map<string, readonly number[]>();
    for (const node of nodes) {
      if (node.operation !== "parameter") continue;
      const earlier = parameters.get(node.name!);
      if (earlier && `${earlier}` !== `${node.value}`) {
        this.#refuse(`${describe(node)} has two defaults, [${earlier}] and [${node.value}]`);
      }
      parameters.set(node.name!, node.value!);
    }
    return parameters;
  }

  #refuse(cause: string): never {
    throw new SceneError("invalid-material", `Cannot create program "${this.name}": ${cause}`);
  }
}
