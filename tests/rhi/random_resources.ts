/** Random descriptors, mostly valid, for every kind of resource but bundles. */

import type {
  BindGroupEntry,
  BindGroupLayoutEntry,
  BlendComponent,
  BufferUsage,
  RenderPipelineDescriptor,
  TextureDescriptor,
  TextureFormat,
  TextureRegion,
} from "../../rhi/mod.ts";
import type { Dice, Entry, Model } from "./model.ts";
import inertCode from "./shaders/inert.wgsl" with { type: "text" };

interface BufferNote {
  readonly usage: BufferUsage[];
  readonly size: number;
}
export type TextureNote = Required<TextureDescriptor>;
export type LayoutNote = BindGroupLayoutEntry[];
export interface TargetsNote {
  readonly color?: TextureFormat;
  readonly depth?: TextureFormat;
  readonly samples: 1 | 4;
}
export interface PipelineNote extends TargetsNote {
  readonly layouts: LayoutNote[];
  readonly slots: number;
}

// deno-fmt-ignore
const FORMATS: TextureFormat[] = [
  "r8unorm", "r8uint", "rg8unorm", "rgba8unorm-srgb", "rgba8snorm", "rgba8uint", "bgra8unorm", "bgra8unorm-srgb",
  "r16uint", "r16float", "rg16float", "rgba16uint", "rgba16float", "r32uint", "r32sint", "r32float", "rg32uint",
  "rg32float", "rgba32uint", "rgba32sint", "rgba32float", "rgb10a2unorm", "rg11b10ufloat", "rgb9e5ufloat",
  "depth16unorm", "depth24plus", "depth24plus-stencil8", "depth32float", "depth32float-stencil8", "bc1-rgba-unorm",
  "bc3-rgba-unorm-srgb", "bc4-r-snorm", "bc5-rg-unorm", "bc6h-rgb-float", "bc7-rgba-unorm",
];

const format = (dice: Dice) => dice.chance(50) ? "rgba8unorm" : dice.pick(...FORMATS);

/** Small words, so that any of them is a harmless argument for an indirect draw. */
export const words = (dice: Dice, bytes: number) =>
  new Uint8Array(
    Uint32Array.from({ length: Math.ceil(bytes / 4) }, () => dice.below(4)).buffer,
    0,
    bytes,
  );

export function region(dice: Dice): TextureRegion {
  const field = (...usual: number[]) => dice.maybe(20, () => dice.number(...usual));
  return {
    mip: field(0, 1, 2),
    layer: field(0, 1),
    x: field(0, 1, 4),
    y: field(0, 4),
    width: field(1, 4),
    height: field(2, 4),
  };
}

export function targets(dice: Dice): TargetsNote {
  const depth = dice.maybe(30, () => dice.pick("depth32float", "depth24plus-stencil8"));
  return {
    color: dice.maybe(95, () => dice.chance(80) ? "rgba8unorm" : format(dice)),
    depth,
    samples: dice.chance(85) ? 1 : 4,
  };
}

export const bufferWith = (model: Model, usage: BufferUsage) =>
  model.choose("buffer", (note: BufferNote) => note.usage.includes(usage));

function addBuffer(model: Model, usage: BufferUsage[], size: number, filled: number) {
  model.create(
    "buffer",
    (
      label,
    ) => [model.device.createBuffer({ label, usage, size, data: words(model.dice, filled) }), {
      usage,
      size,
    }],
  );
}

function addTexture(model: Model, descriptor: TextureDescriptor) {
  model.create("texture", (label) => {
    const texture = model.device.createTexture({ label, ...descriptor });
    return [texture, model.device.describeTexture(texture)];
  });
}

function layoutEntry(dice: Dice, binding: number): BindGroupLayoutEntry {
  const kind = dice.pick(
    "uniform",
    "uniform",
    "storage",
    "read-only-storage",
    "texture",
    "storage-texture",
    "sampler",
  );
  return {
    binding: dice.number(binding),
    kind,
    stages: dice.chance(80)
      ? ["fragment", "compute"]
      : dice.some(60, "vertex", "fragment", "compute"),
    dynamicOffset: dice.chance(/uniform|storage$/.test(kind) ? 40 : 3),
    viewKind: dice.maybe(20, () => dice.pick("2d", "2d-array", "cube")),
    sampleType: dice.maybe(
      30,
      () => dice.pick("float", "unfilterable-float", "depth", "uint", "sint"),
    ),
    samplerType: dice.maybe(30, () => dice.pick("filtering", "non-filtering", "comparison")),
    multisampled: dice.chance(10),
    format: format(dice),
  };
}

function groupEntry(
  model: Model,
  { binding, kind, dynamicOffset }: BindGroupLayoutEntry,
): BindGroupEntry {
  const { dice } = model;
  if (kind === "sampler" || dice.chance(2)) {
    return { binding, sampler: model.choose("sampler").handle };
  }
  if (kind.endsWith("texture")) {
    const usage = kind === "texture" ? "sampled" : "storage";
    return {
      binding,
      view: model.choose("textureView", (note: TextureNote) => note.usage.includes(usage)).handle,
    };
  }
  const buffer = bufferWith(model, kind === "uniform" ? kind : "storage").handle;
  return {
    binding,
    buffer,
    offset: dice.number(0, 0, 256),
    size: dice.maybe(dynamicOffset ? 90 : 30, () => dice.number(4, 16, 64)),
  };
}

function renderPipeline(
  model: Model,
  note: TargetsNote,
  varied: number,
): [Omit<RenderPipelineDescriptor, "label">, PipelineNote] {
  const { dice } = model;
  const { color, depth, samples } = note;
  const layouts = dice.list(
    2,
    () => model.choose<"bindGroupLayout", LayoutNote>("bindGroupLayout"),
  );
  const factor = () =>
    dice.pick("one", "one", "zero", "src-alpha", "constant", "src-alpha-saturated");
  const blend = (): BlendComponent => ({
    src: factor(),
    dst: factor(),
    operation: dice.pick("add", "add", "subtract", "max"),
  });
  const vertexBuffers = dice.list(2, (slot) => ({
    stride: dice.number(0, 16, 16, 32),
    step: dice.pick("vertex", "instance"),
    attributes: [{
      location: dice.number(slot),
      offset: dice.number(0, 4),
      format: dice.pick("float32x3", "unorm8x2", "sint16x4", "uint32"),
    }],
  }));
  return [{
    shader: model.choose("shader").handle,
    layouts: layouts.map(({ handle }) => handle),
    fragmentEntry: color && `fragment_${color.match(/[us]int/)?.[0] ?? "float"}`,
    colors: color
      ? [{
        format: color,
        blend: dice.maybe(varied, () => ({ color: blend(), alpha: blend() })),
        writeMask: dice.number(15, 1, 0),
      }]
      : [],
    depth: depth && {
      format: depth,
      write: dice.chance(50),
      compare: dice.pick("always", "greater"),
      stencil: dice.maybe(
        varied,
        () => ({ pass: dice.pick("replace", "invert"), writeMask: dice.number(255) }),
      ),
      bias: dice.maybe(varied, () => ({ constant: dice.number(0, 2), slope: dice.number(0, 1) })),
    },
    samples,
    vertexBuffers,
    topology: dice.maybe(varied, () => dice.pick("point-list", "line-strip", "triangle-strip")),
    stripIndexFormat: dice.maybe(varied / 3, () => dice.pick("uint16", "uint32")),
    alphaToCoverage: dice.chance(varied / 4),
  }, { ...note, layouts: layouts.map((layout) => layout.note), slots: vertexBuffers.length }];
}

function addRenderPipeline(model: Model, wanted: TargetsNote, varied: number) {
  model.create("renderPipeline", (label) => {
    const [descriptor, note] = renderPipeline(model, wanted, varied);
    return [model.device.createRenderPipeline({ label, ...descriptor }), note];
  });
}

export const CREATORS = {
  buffer(model: Model) {
    const { dice } = model;
    const usage = dice.some(50, "vertex", "index", "uniform", "storage", "copy-src");
    // Copies could put huge counts into an indirect buffer.
    addBuffer(
      model,
      [...usage, dice.pick("indirect", "copy-dst")],
      dice.number(6, 64, 1022, 1024),
      dice.pick(0, 3, 4, 64),
    );
  },
  texture(model: Model) {
    const { dice } = model;
    const kind = dice.pick("2d", "2d", "2d-array", "cube");
    addTexture(model, {
      kind,
      width: dice.number(8, 8, 8, 12),
      height: dice.number(8),
      layers: dice.maybe(kind === "2d-array" ? 90 : 5, () => dice.number(2, 6)),
      mipLevels: dice.number(1, 1, 3, 4),
      samples: dice.chance(85) ? 1 : 4,
      format: format(dice),
      usage: [
        ...dice.some(65, "sampled", "attachment", "copy-src", "copy-dst"),
        ...dice.some(20, "storage"),
      ],
    });
  },
  textureView: (model: Model) =>
    model.create("textureView", (label) => {
      const { dice } = model;
      const { handle, note } = model.choose<"texture", TextureNote>("texture");
      const field = (...usual: number[]) => dice.maybe(25, () => dice.number(...usual));
      const kind = dice.maybe(50, () => dice.pick("2d", "2d", "2d-array", "cube"));
      const range = {
        baseMip: field(0, 1),
        mipCount: field(1),
        baseLayer: field(0, 1),
        layerCount: field(1),
      };
      return [
        model.device.createTextureView(handle, {
          label,
          kind,
          ...range,
          depthOnly: dice.chance(20),
        }),
        note,
      ];
    }),
  sampler: (model: Model) =>
    model.create("sampler", (label) => {
      const { dice } = model;
      const filter = dice.pick("nearest", "linear");
      const filters = {
        magFilter: filter,
        minFilter: filter,
        mipFilter: dice.pick(filter, "linear"),
      };
      const rest = {
        maxAnisotropy: dice.number(1, 1, 16),
        maxLod: dice.number(0, 32),
        compare: dice.maybe(20, () => "less" as const),
      };
      return [model.device.createSampler({ label, ...filters, ...rest }), null];
    }),
  bindGroupLayout: (model: Model) =>
    model.create("bindGroupLayout", (label) => {
      const entries = model.dice.list(3, (binding) => layoutEntry(model.dice, binding));
      return [model.device.createBindGroupLayout({ label, entries }), entries];
    }),
  bindGroup: (model: Model, wanted?: Entry<"bindGroupLayout", LayoutNote>) =>
    model.create("bindGroup", (label) => {
      const { handle, note } = wanted
        ? model.use(wanted)
        : model.choose<"bindGroupLayout", LayoutNote>("bindGroupLayout");
      const entries = note.filter(() => model.dice.chance(98)).map((entry) =>
        groupEntry(model, entry)
      );
      return [model.device.createBindGroup({ label, layout: handle, entries }), note];
    }),
  renderPipeline: (model: Model) => addRenderPipeline(model, targets(model.dice), 30),
  computePipeline: (model: Model) =>
    model.create("computePipeline", (label) => {
      const layouts = model.dice.list(2, () =>
        model.choose<"bindGroupLayout", LayoutNote>("bindGroupLayout"));
      const descriptor = {
        label,
        shader: model.choose("shader").handle,
        layouts: layouts.map(({ handle }) =>
          handle
        ),
      };
      return [model.device.createComputePipeline(descriptor), {
        layouts: layouts.map(({ note }) => note),
      }];
    }),
  timestamps: (model: Model) =>
    model.create(
      "timestamps",
      (label) => [model.device.createTimestamps({ label, count: model.dice.number(2, 4) }), null],
    ),
};

/** Creates resources until there is one of every kind for random calls to choose. */
export function furnish(model: Model) {
  const { device, entries } = model;
  const ensure = (kind: string, count: number, add: (model: Model) => void) => {
    while (entries.filter((entry) => entry.kind === kind).length < count) add(model);
  };
  addBuffer(model, ["vertex", "index", "uniform", "indirect", "copy-src"], 1024, 1024);
  addBuffer(model, ["vertex", "storage", "copy-src", "copy-dst"], 1024, 0);
  const shape = {
    width: 8,
    height: 8,
    format: "rgba8unorm",
    usage: ["attachment", "sampled", "copy-src", "copy-dst"],
  } as const;
  const variants: Partial<TextureDescriptor>[] = [
    {},
    { usage: ["sampled", "storage", "copy-src", "copy-dst"] },
    { samples: 4 },
    { format: "depth32float" },
    { format: "depth24plus-stencil8" },
  ];
  for (const variant of variants) {
    addTexture(model, { ...shape, ...variant });
    const texture = entries.at(-1) as Entry<"texture">;
    model.create(
      "textureView",
      (label) => [device.createTextureView(model.use(texture).handle, { label }), texture.note],
    );
  }
  model.create(
    "shader",
    (label) => [device.createShader({ label, source: { kind: "wgsl", code: inertCode } }), null],
  );
  for (const kind of ["sampler", "timestamps"] as const) ensure(kind, 1, CREATORS[kind]);
  ensure("bindGroupLayout", 2, CREATORS.bindGroupLayout);
  for (const layout of entries.filter(({ kind }) => kind === "bindGroupLayout")) {
    for (let round = 0; round < 2; round++) {
      CREATORS.bindGroup(model, layout as Entry<"bindGroupLayout", LayoutNote>);
    }
  }
  ensure("bindGroup", 1, () => (CREATORS.bindGroupLayout(model), CREATORS.bindGroup(model)));
  ensure(
    "renderPipeline",
    2,
    () => addRenderPipeline(model, { color: "rgba8unorm", samples: 1 }, 10),
  );
  ensure("computePipeline", 1, CREATORS.computePipeline);
}
