import { COMPONENT_COUNTS, COMPONENT_TYPES } from "./accessors.ts";
import { MODES } from "./indices.ts";
import type { GLTF } from "./library.ts";
import { LIMITS } from "./limits.ts";
import { LAYER_EXTENSIONS } from "./material_properties.ts";
import { invalid, quote, tooLarge } from "./messages.ts";

/**
 * Rules are keyed by paths into the JSON. `[]` is every element of a list, `*` every member of an
 * object, `a|b` either member, and a closing `!` means that the member must be there.
 */
type Rules<T> = Readonly<Record<string, T>>;

const LISTS = "accessors|buffers|bufferViews|cameras|images|materials|meshes|nodes|" +
  "samplers|scenes|skins|textures";
const PRIMITIVE = "meshes.[].primitives.[]";
const PBR = "materials.[].pbrMetallicRoughness";
const GLOSSY = "materials.[].extensions.KHR_materials_pbrSpecularGlossiness";
const MESHOPT = "bufferViews.[].extensions.EXT_meshopt_compression|KHR_meshopt_compression";
const LIGHTS = "extensions.KHR_lights_punctual.lights";
const VARIANTS = "extensions.KHR_materials_variants.variants";
const MAPPINGS = `${PRIMITIVE}.extensions.KHR_materials_variants.mappings`;
const LAYERS = Object.entries(LAYER_EXTENSIONS)
  .map(([name, layer]) => ({ ...layer, path: `materials.[].extensions.${name}` }));
const TEXTURE_USES = [
  "materials.[].normalTexture|occlusionTexture|emissiveTexture",
  `${PBR}.baseColorTexture|metallicRoughnessTexture`,
  `${GLOSSY}.diffuseTexture|specularGlossinessTexture`,
  ...LAYERS.flatMap(({ path, textures }) => textures.map((name) => `${path}.${name}`)),
];

interface Kind {
  readonly wanted: string;
  readonly test: (value: unknown) => boolean;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isWhole = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

const OBJECT: Kind = { wanted: "an object", test: isObject };
const TEXT: Kind = { wanted: "text", test: (value) => typeof value === "string" };
const NUMBER: Kind = { wanted: "a finite number", test: Number.isFinite };
const WHOLE: Kind = { wanted: "a whole number", test: isWhole };
const numbers = (length: number): Kind => ({
  wanted: `${length} finite numbers`,
  test: (value) => Array.isArray(value) && value.length === length && value.every(Number.isFinite),
});
const oneOf = (...choices: unknown[]): Kind => ({
  wanted: `one of ${choices.join(", ")}`,
  test: (value) => choices.includes(value),
});

const ANY_TYPE = Object.keys(COMPONENT_TYPES).map(Number);
const INDEX_TYPES = ANY_TYPE.filter((type) => COMPONENT_TYPES[type].isUnsigned);

const KINDS: Rules<Kind> = {
  [`${LISTS}.[]`]: OBJECT,
  "extensionsUsed|extensionsRequired.[]": TEXT,
  "buffers|images.[].uri": TEXT,
  "buffers|bufferViews.[].byteLength!": WHOLE,
  "bufferViews.[].byteOffset|byteStride": WHOLE,
  [`${MESHOPT}.byteLength|byteStride|count!`]: WHOLE,
  [`${MESHOPT}.byteOffset`]: WHOLE,
  "accessors.[].count!": WHOLE,
  "accessors.[].byteOffset": WHOLE,
  "accessors.[].type!": oneOf(...Object.keys(COMPONENT_COUNTS)),
  "accessors.[].componentType!": oneOf(...ANY_TYPE),
  "accessors.[].sparse.count!": WHOLE,
  "accessors.[].sparse.indices|values!": OBJECT,
  "accessors.[].sparse.indices|values.byteOffset": WHOLE,
  "accessors.[].sparse.indices.componentType!": oneOf(...INDEX_TYPES),
  [`${PRIMITIVE}.mode`]: oneOf(...MODES.keys()),
  "nodes.[].matrix": numbers(16),
  "nodes.[].rotation": numbers(4),
  "nodes.[].translation|scale": numbers(3),
  "nodes|meshes.[].weights.[]": NUMBER,
  "skins.[].joints!": { wanted: "a list of nodes", test: (v) => Array.isArray(v) && v.length > 0 },
  "materials.[].alphaMode": oneOf("OPAQUE", "MASK", "BLEND"),
  "materials.[].alphaCutoff": NUMBER,
  "materials.[].emissiveFactor": numbers(3),
  [`${PBR}.baseColorFactor`]: numbers(4),
  [`${PBR}.metallicFactor|roughnessFactor`]: NUMBER,
  ...Object.fromEntries(TEXTURE_USES.map((use) => [`${use}.texCoord`, WHOLE])),
  ...Object.fromEntries(
    LAYERS.flatMap(({ path, parameters }) =>
      Object.keys(parameters).map((name) => [
        `${path}.${name.replace("/", ".")}`,
        name.includes("Color") ? numbers(3) : NUMBER,
      ])
    ),
  ),
  [`${VARIANTS}.[]`]: OBJECT,
  [`${MAPPINGS}!`]: { wanted: "a list", test: Array.isArray },
  "cameras.[].type!": oneOf("perspective", "orthographic"),
  [`${LIGHTS}.[].type!`]: oneOf("directional", "point", "spot"),
};

/** Where the JSON holds an index, and the list that it points into. */
const REFERENCES: Rules<string> = {
  "scene": "scenes",
  "scenes.[].nodes.[]": "nodes",
  "nodes.[].children.[]": "nodes",
  "nodes.[].mesh": "meshes",
  "nodes.[].camera": "cameras",
  "nodes.[].skin": "skins",
  "nodes.[].extensions.KHR_lights_punctual.light!": LIGHTS,
  "nodes.[].extensions.EXT_mesh_gpu_instancing.attributes.*": "accessors",
  "skins.[].joints.[]": "nodes",
  "skins.[].inverseBindMatrices": "accessors",
  [`${PRIMITIVE}.attributes.*`]: "accessors",
  [`${PRIMITIVE}.targets.[].*`]: "accessors",
  [`${PRIMITIVE}.indices`]: "accessors",
  [`${PRIMITIVE}.material`]: "materials",
  [`${MAPPINGS}.[].material!`]: "materials",
  [`${MAPPINGS}.[].variants.[]`]: VARIANTS,
  [`${PRIMITIVE}.extensions.KHR_draco_mesh_compression.bufferView!`]: "bufferViews",
  "accessors|images.[].bufferView": "bufferViews",
  "accessors.[].sparse.indices|values.bufferView!": "bufferViews",
  "bufferViews.[].buffer!": "buffers",
  [`${MESHOPT}.buffer!`]: "buffers",
  "textures.[].sampler": "samplers",
  "textures.[].source": "images",
  "textures.[].extensions.EXT_texture_webp|KHR_texture_basisu.source": "images",
  ...Object.fromEntries(TEXTURE_USES.map((use) => [`${use}.index!`, "textures"])),
};

/** Calls `judge` on each value at `path`, and refuses the first that it finds fault with. */
function inspect(json: unknown, path: string, judge: (value: unknown) => string | false): void {
  const steps = path.replace("!", "").split(".").map((step) => step.split("|"));
  const trail: (string | number)[] = [];
  const refuse = (value: unknown, fault: string): never => {
    const place = trail.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`).join("");
    return invalid(`${place.slice(1, 200)} is ${quote(value)}, ${fault}`);
  };
  const visit = (value: unknown, key?: string | number): void => {
    if (key !== undefined) trail.push(key);
    const step = steps[trail.length];
    if (!step) {
      const fault = (value !== undefined || path.endsWith("!")) && judge(value);
      if (fault) refuse(value, fault);
    } else if (value !== undefined && step[0] === "[]") {
      (Array.isArray(value) ? value : refuse(value, "but must be a list")).forEach(visit);
    } else if (value !== undefined) {
      const owner = isObject(value) ? value : refuse(value, "but must be an object");
      for (const name of step[0] === "*" ? Object.keys(owner) : step) visit(owner[name], name);
    }
    trail.pop();
  };
  visit(json);
}

/** Refuses JSON whose values have the wrong kind, point at nothing, or whose nodes form no tree. */
export function checkStructure(json: GLTF.IGLTF): void {
  for (const [name, list] of Object.entries(json)) {
    if (Array.isArray(list) && list.length > LIMITS.listLength) {
      tooLarge(`its list ${quote(name)} has ${list.length} entries`, LIMITS.listLength);
    }
  }
  for (const [path, { wanted, test }] of Object.entries(KINDS)) {
    inspect(json, path, (value) => !test(value) && `but must be ${wanted}`);
  }
  for (const [path, listPath] of Object.entries(REFERENCES)) {
    let length = 0;
    inspect(json, `${listPath}.[]`, () => {
      length++;
      return false;
    });
    const fault = `which is out of range: ${listPath} has ${length} ` +
      (length === 1 ? "entry" : "entries");
    inspect(json, path, (index) => {
      if (!Number.isInteger(index)) return `but must be an index into ${listPath}`;
      return !(isWhole(index) && index < length) && fault;
    });
  }
  checkForest(json.nodes ?? []);
}

function checkForest(nodes: readonly GLTF.INode[]): void {
  const parents = new Int32Array(nodes.length).fill(-1);
  let shared: string | undefined;
  nodes.forEach(({ children = [] }, parent) => {
    for (const child of children) {
      if (parents[child] >= 0 && parents[child] !== parent) {
        shared ??= `node ${child} is a child of both node ${parents[child]} and node ${parent}`;
      }
      parents[child] = parent;
    }
  });
  if (shared) invalid(`${shared}, so its nodes form a cycle or a shared branch, not a tree`);
  // Each climb marks its trail and stops at an earlier one, so all of them take linear time.
  const climbs = new Int32Array(nodes.length).fill(-1);
  for (let start = 0; start < nodes.length; start++) {
    let node = start;
    for (; node >= 0 && climbs[node] < 0; node = parents[node]) climbs[node] = start;
    if (node >= 0 && climbs[node] === start) {
      invalid(`its nodes form a cycle: node ${node} is its own ancestor`);
    }
  }
}
