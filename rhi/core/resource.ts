import type {
  BindGroupLayoutEntry,
  SamplerDescriptor,
  TextureDescriptor,
  TextureRegion,
  TextureViewDescriptor,
} from "../descriptors.ts";
import type { FormatInfo, TextureFormat } from "../formats.ts";
import type { Handle, ResourceKind } from "../handles.ts";
import type { RenderPipelineDescriptor } from "../pipeline_descriptors.ts";
import { quote } from "./check.ts";

/** A value of ACCESS. */
export type Access = 0 | 1 | 2;

/** One way in which a pass touches a resource. */
export interface Use {
  readonly resource: Resource<"buffer" | "textureView">;
  readonly access: Access;
}

export interface BufferInfo {
  readonly size: number;
  /** Bits of BUFFER_USAGE. */
  readonly usage: number;
  /** Whether a pass can write to it. */
  readonly writable: boolean;
}

interface TextureInfo extends Required<TextureDescriptor> {
  readonly traits: FormatInfo;
  readonly bytes: number;
}

export interface ViewInfo extends Required<Omit<TextureViewDescriptor, "label">> {
  readonly texture: Resource<"texture">;
  /** Whether a pass can write to its texture. */
  readonly writable: boolean;
}

interface LayoutInfo {
  /** In binding order, with defaults filled in. */
  readonly entries: readonly BindGroupLayoutEntry[];
  /** Equal for interchangeable layouts. */
  readonly signature: string;
}

export type Binding =
  & { readonly binding: number }
  & (
    | { readonly buffer: Resource<"buffer">; readonly offset: number; readonly size: number }
    | { readonly resource: Resource<"textureView" | "sampler"> }
  );

export interface DynamicBinding {
  readonly alignment: number;
  readonly maxOffset: number;
}

interface BindGroupInfo {
  readonly layout: Resource<"bindGroupLayout">;
  readonly bindings: readonly Binding[];
  readonly dynamic: readonly DynamicBinding[];
  readonly uses: readonly Use[];
}

/** The attachments that a pipeline, bundle or pass draws to. */
export interface Targets {
  readonly colors: readonly TextureFormat[];
  readonly depth?: TextureFormat;
  readonly samples: number;
  /** Readable, and equal for compatible targets. */
  readonly signature: string;
}

export interface VertexSlot {
  readonly stride: number;
  /** How many bytes of one element its attributes cover, from the element's start. */
  readonly span: number;
  readonly perInstance: boolean;
}

export interface PipelineInfo {
  readonly shader: Resource<"shader">;
  readonly layouts: readonly Resource<"bindGroupLayout">[];
  readonly constants?: Readonly<Record<string, number>>;
}

interface RenderPipelineInfo extends PipelineInfo {
  /** For the backend to create the pipeline from; the caller may change it afterwards. */
  readonly descriptor: RenderPipelineDescriptor;
  readonly vertexEntry: string;
  readonly fragmentEntry?: string;
  readonly targets: Targets;
  readonly slots: readonly VertexSlot[];
  /** For a strip, its index format or "none". */
  readonly strip?: string;
  readonly usesBlendConstant: boolean;
}

interface BundleInfo {
  readonly targets: Targets;
  readonly draws: number;
  readonly uses: readonly Use[];
  readonly usesBlendConstant: boolean;
}

/** What validation remembers about each kind of resource. */
interface Infos {
  buffer: BufferInfo;
  texture: TextureInfo;
  textureView: ViewInfo;
  sampler:
    & Required<Omit<SamplerDescriptor, "label" | "compare">>
    & Pick<SamplerDescriptor, "compare">;
  shader: { readonly code: string };
  bindGroupLayout: LayoutInfo;
  bindGroup: BindGroupInfo;
  renderPipeline: RenderPipelineInfo;
  computePipeline: PipelineInfo & { readonly entry: string };
  bundle: BundleInfo;
  timestamps: { readonly count: number; readonly written: boolean[] };
}

/** A checked region of a texture, in whole blocks. */
export interface Region extends Required<TextureRegion> {
  readonly texture: Resource<"texture">;
  readonly rowBytes: number;
  readonly rows: number;
}

export const BUFFER_USAGE = {
  "copy-src": 1,
  "copy-dst": 2,
  index: 4,
  vertex: 8,
  uniform: 16,
  storage: 32,
  indirect: 64,
} as const;

/** One class for every kind, so that looking up a handle stays monomorphic. */
export class Resource<Kind extends ResourceKind = ResourceKind> {
  handle = 0 as Handle<Kind>;
  /** The registry that it is live in. */
  owner: object | undefined = undefined;
  /** The backend's object. */
  native: unknown = undefined;
  /** How many live resources hold this one. */
  holders = 0;
  /** The usage scope and access that last saw it, so that a repeated bind costs one comparison. */
  stamp = 0;
  /** Whether it belongs to a surface, which alone may retire it. */
  borrowed = false;

  constructor(
    readonly kind: Kind,
    readonly label: string,
    readonly info: Infos[Kind],
    readonly holds: readonly Resource[] = [],
  ) {}

  is<Other extends ResourceKind>(kind: Other): this is Resource<Other> {
    return this.kind as ResourceKind === kind;
  }

  toString(): string {
    return nameOf(this.kind, this.label);
  }
}

/** A kind as messages spell it: `bind group`. */
export function wordsOf(kind: string): string {
  if (kind === "timestamps") return "timestamp set";
  return kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** How messages name a resource: `bind group "scene"`. */
export function nameOf(kind: string, label: string | undefined): string {
  const words = wordsOf(kind);
  return label ? `${words} ${quote(label)}` : `an unlabelled ${words}`;
}
