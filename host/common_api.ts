/** What the native and the browser entry points both export. */

export { PlatformError, type PlatformErrorCode } from "../platform/error.ts";
export type { Window, WindowEvent, WindowSize } from "../platform/window/mod.ts";
export type { View } from "../renderer/mod.ts";
export { RhiError, type RhiErrorCode } from "../rhi/errors.ts";
export {
  axisAngle,
  type Bounds,
  boxMesh,
  Camera,
  type CameraOptions,
  type Color,
  type ColorWithAlpha,
  type Light,
  type LightOptions,
  type LoadOptions,
  type LoadProgress,
  type LoadTextureOptions,
  type Material,
  Mesh,
  type MeshOptions,
  type MeshRange,
  type MeshUpdate,
  type Model,
  parseModel,
  type ParseOptions,
  parseTexture,
  type PlacedModel,
  type Placement,
  planeMesh,
  type Projection,
  type Quaternion,
  Scene,
  SceneError,
  type SceneErrorCode,
  type SceneObject,
  sphereMesh,
  srgb,
  standardMaterial,
  type StandardOptions,
  Texture,
  type TextureOptions,
  type TextureRectangle,
  type TextureUpdate,
  unlitMaterial,
  type UnlitOptions,
  type Vec3,
} from "../scene/mod.ts";
export { SelectionError, type SelectionErrorCode, type SelectionReport } from "../select/mod.ts";
export type { App, AppOptions, Controls, Progress, RunReport } from "./app/types.ts";
export type { DeviceEvent, Frame, Gpu, GpuEvent, GpuOptions, RunOptions } from "./gpu.ts";
