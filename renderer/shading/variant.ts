import type { AlphaMode, DebugView, MeshTopology } from "../../scene/mod.ts";
import type { Attribute, VertexLayout } from "../resources/vertex_layout.ts";
import type { MaterialIr } from "./ir.ts";

/** The parts of the lighting that a view's shaders have. They leave the others out. */
export interface LightingFeatures {
  readonly environment: boolean;
  readonly ambientOcclusion?: boolean;
  readonly shadows: boolean;
  /** What is shown in place of all of it. */
  readonly debugView?: DebugView;
}

/** Everything that changes a material's shader. */
export interface ShaderVariant {
  readonly ir: MaterialIr;
  readonly layout: VertexLayout;
  readonly topology: MeshTopology;
  /** Whether lines or points are drawn as quads. */
  readonly isWide: boolean;
  /** Whether its vertices come from the pool. */
  readonly isPooled: boolean;
  /** Whether its positions, normals and tangents come from the deform pass. */
  readonly isDeformed: boolean;
  /** The bytes from one GPU instance to the next, or 0 for an ordinary object. */
  readonly instanceStride: number;
  readonly mirrored: boolean;
  readonly alphaMode: AlphaMode;
  /** A blended surface with solid pixels is drawn in two parts. Undefined for the whole. */
  readonly part: "solid" | "clear" | undefined;
  readonly doubleSided: boolean;
  readonly lighting: LightingFeatures;
  /** Whether it draws into a shadow map or a camera's depth, and so shades nothing. */
  readonly depthOnly: boolean;
}

export function hasAttribute({ layout }: ShaderVariant, name: Attribute["name"]): boolean {
  return layout.attributes.some((attribute) => attribute.name === name);
}

export function readsShadows({ ir, lighting }: ShaderVariant): boolean {
  return lighting.shadows && (ir.isLit || ir.catchesShadow);
}

/** A floor that only catches shadow is no surface to inspect, so it stays as it is. */
export function debugViewOf({ ir, lighting }: ShaderVariant): DebugView | undefined {
  return ir.catchesShadow ? undefined : lighting.debugView;
}

/** Equal for variants that have the same shader. */
export function variantParts(variant: ShaderVariant): unknown[] {
  return [
    variant.topology,
    variant.isWide,
    variant.isPooled,
    variant.isDeformed,
    variant.instanceStride,
    variant.mirrored,
    variant.alphaMode,
    variant.part,
    variant.doubleSided,
    variant.ir.isLit && variant.lighting.environment,
    variant.ir.isLit && variant.lighting.ambientOcclusion,
    readsShadows(variant),
    debugViewOf(variant),
    variant.depthOnly,
    variant.layout,
    variant.ir.content,
  ];
}
