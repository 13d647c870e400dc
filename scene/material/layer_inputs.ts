/** The layers that a lit material can have beyond metallic-roughness, for graphs and for options. */

import type { Color } from "../color.ts";
import type { Texture } from "../texture.ts";
import type { TextureMapping } from "./mapping.ts";
import type { Input } from "./node.ts";

/**
 * A graph's outputs for glTF's `KHR_materials_*` layers. Its shader has a layer only if it sets one
 * of that layer's outputs. Each means what it does in {@link LayerOptions}, and has that default.
 */
export interface LayerOutputs {
  /** The index of refraction. */
  readonly ior?: Input<1>;
  /** Scales what a non-metal reflects. */
  readonly specular?: Input<1>;
  /** Tints what a non-metal reflects head on. */
  readonly specularColor?: Input<3>;
  /** How much varnish there is. */
  readonly clearcoat?: Input<1>;
  /** The varnish's roughness. */
  readonly clearcoatRoughness?: Input<1>;
  /** In world space; the surface's own by default, whatever `normal` is. */
  readonly clearcoatNormal?: Input<3>;
  /** The colour of cloth's fibres. */
  readonly sheenColor?: Input<3>;
  /** The fibres' roughness. */
  readonly sheenRoughness?: Input<1>;
  /** How much of a thin film there is. */
  readonly iridescence?: Input<1>;
  /** The film's index of refraction. */
  readonly iridescenceIor?: Input<1>;
  /** The film's thickness, in nanometres. */
  readonly iridescenceThickness?: Input<1>;
  /** How far highlights stretch. */
  readonly anisotropy?: Input<1>;
  /** The way that they stretch, in world space; `graph.tangentDirection()` by default. */
  readonly anisotropyDirection?: Input<3>;
  /** The share of the light that passes, as through glass. */
  readonly transmission?: Input<1>;
  /** How much matter lies behind the surface, in the mesh's own units. */
  readonly thickness?: Input<1>;
  /** What white turns into over `attenuationDistance`. */
  readonly attenuationColor?: Input<3>;
  /** In metres. */
  readonly attenuationDistance?: Input<1>;
  /** How far colours part in a volume. */
  readonly dispersion?: Input<1>;
  /** The share of the diffuse light that comes out on the other side. */
  readonly diffuseTransmission?: Input<1>;
  /** The colour of that light. */
  readonly diffuseTransmissionColor?: Input<3>;
}

/**
 * The options of `standardMaterial` for glTF's `KHR_materials_*` layers. A material has a layer if
 * any of that layer's options is given, and then all of the layer's numbers are parameters.
 */
export interface LayerOptions {
  /** The index of refraction; 1.5 by default. 0 stands for infinity. */
  readonly ior?: number;
  /** Scales what a non-metal reflects; 1 by default. */
  readonly specular?: number;
  /** A texture whose alpha multiplies `specular`. */
  readonly specularTexture?: Texture | TextureMapping;
  /** Tints what a non-metal reflects head on; white by default, and it may exceed 1. */
  readonly specularColor?: Color;
  /** An sRGB texture that multiplies `specularColor`. */
  readonly specularColorTexture?: Texture | TextureMapping;

  /** How much clear varnish covers the material, from 0, the default, to 1. */
  readonly clearcoat?: number;
  /** A linear texture whose red multiplies `clearcoat`. */
  readonly clearcoatTexture?: Texture | TextureMapping;
  /** 0 by default. */
  readonly clearcoatRoughness?: number;
  /** A linear texture whose green multiplies `clearcoatRoughness`. */
  readonly clearcoatRoughnessTexture?: Texture | TextureMapping;
  /** A linear texture of the varnish's tangent-space normals. */
  readonly clearcoatNormalTexture?: Texture | TextureMapping;
  /** How far that texture bends the normal; 1 by default. Without the texture it is no parameter. */
  readonly clearcoatNormalScale?: number;

  /** The colour of cloth's fibres; black, which is no sheen, by default. */
  readonly sheenColor?: Color;
  /** An sRGB texture that multiplies `sheenColor`. */
  readonly sheenColorTexture?: Texture | TextureMapping;
  /** 0 by default. */
  readonly sheenRoughness?: number;
  /** A texture whose alpha multiplies `sheenRoughness`. */
  readonly sheenRoughnessTexture?: Texture | TextureMapping;

  /** How much of a thin film colours the reflections, from 0, the default, to 1. */
  readonly iridescence?: number;
  /** A linear texture whose red multiplies `iridescence`. */
  readonly iridescenceTexture?: Texture | TextureMapping;
  /** The film's index of refraction; 1.3 by default. */
  readonly iridescenceIor?: number;
  /** The film's thickness, in nanometres; 400 by default. */
  readonly iridescenceThickness?: number;
  /** The thickness where its texture is 0; 100 by default. */
  readonly iridescenceThicknessMinimum?: number;
  /** A linear texture whose green runs from the minimum to `iridescenceThickness`. */
  readonly iridescenceThicknessTexture?: Texture | TextureMapping;

  /** How far highlights stretch along the tangent, from 0, the default, to 1. */
  readonly anisotropy?: number;
  /** Turns their direction counter-clockwise, in radians. */
  readonly anisotropyRotation?: number;
  /** A linear texture with a direction in red and green, and a blue that multiplies `anisotropy`. */
  readonly anisotropyTexture?: Texture | TextureMapping;

  /** The share of the light that passes as through glass, in the base colour; 0 by default. */
  readonly transmission?: number;
  /** A linear texture whose red multiplies `transmission`. */
  readonly transmissionTexture?: Texture | TextureMapping;
  /** How much matter lies behind the surface, in the mesh's own units; 0, a thin wall, by default. */
  readonly thickness?: number;
  /** A linear texture whose green multiplies `thickness`. */
  readonly thicknessTexture?: Texture | TextureMapping;
  /** What white turns into over `attenuationDistance`; white by default. */
  readonly attenuationColor?: Color;
  /** In metres; so far by default that nothing is absorbed. */
  readonly attenuationDistance?: number;
  /** How far colours part in a volume: 20 divided by the Abbe number; 0 by default. */
  readonly dispersion?: number;

  /** The share of the diffuse light that comes out on the other side; 0 by default. */
  readonly diffuseTransmission?: number;
  /** A texture whose alpha multiplies `diffuseTransmission`. */
  readonly diffuseTransmissionTexture?: Texture | TextureMapping;
  /** The colour of that light; white by default. */
  readonly diffuseTransmissionColor?: Color;
  /** An sRGB texture that multiplies `diffuseTransmissionColor`. */
  readonly diffuseTransmissionColorTexture?: Texture | TextureMapping;
}
