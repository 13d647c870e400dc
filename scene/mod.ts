/**
 * What there is to draw: meshes, textures, materials, lights, objects and cameras. Nothing here
 * touches a GPU, so it also runs on a server.
 *
 * @module
 */
export {
  AnimationClip,
  type AnimationClipOptions,
  type AnimationTrack,
  type Interpolation,
} from "./animation/clip.ts";
export type { AnimationPlayer, Playback, PlayOptions, StopOptions } from "./animation/player.ts";
export type { Bounds } from "./bounds.ts";
export { Camera, type CameraOptions } from "./camera.ts";
export { DEBUG_VIEWS, type DebugView, type ToneMapping } from "./camera_modes.ts";
export { type Color, type ColorWithAlpha, srgb } from "./color.ts";
export { Environment, type EnvironmentOptions } from "./environment/environment.ts";
export { type LoadEnvironmentOptions, parseEnvironment } from "./environment/parse_environment.ts";
export { SceneError, type SceneErrorCode } from "./error.ts";
export * from "./gltf/mod.ts";
export { GpuBuffer, type GpuBufferOptions } from "./gpu_buffer.ts";
export type { GroundOptions } from "./ground.ts";
export type { InstancesOptions } from "./instances.ts";
export type { Light, LightOptions } from "./light.ts";
export type { LightState } from "./light_state.ts";
export {
  standardMaterial,
  type StandardOptions,
  type TextureMapping,
  unlitMaterial,
  type UnlitOptions,
} from "./material/built_in.ts";
export type { LayerOptions, LayerOutputs } from "./material/layer_inputs.ts";
export * as graph from "./material/graph.ts";
export type { WgslFunction } from "./material/graph.ts";
export {
  type AlphaMode,
  Material,
  type MaterialOptions,
  type SurfaceOptions,
} from "./material/material.ts";
export type { GraphNode, Input, Literal, Width } from "./material/node.ts";
export {
  MaterialProgram,
  type MetallicRoughnessGraph,
  type UnlitGraph,
} from "./material/program.ts";
export { shadowMaterial, type ShadowMaterialOptions } from "./material/shadow_catcher.ts";
export * as mat4 from "./maths/mat4.ts";
export * as quat from "./maths/quat.ts";
export * as vec3 from "./maths/vec3.ts";
export {
  Mesh,
  type MeshOptions,
  type MeshRange,
  type MeshTopology,
  type MeshUpdate,
  type Submesh,
} from "./mesh.ts";
export type { Model, ModelLight, ModelNode, ModelPart } from "./model.ts";
export type { NodeLinks, NodeOptions, ObjectOptions, SceneNode } from "./node.ts";
export { NodeList } from "./node_list.ts";
export type { InstancedObject, SceneObject } from "./object.ts";
export { type LoadTextureOptions, parseTexture } from "./parse_texture.ts";
export type { Hit, RaycastOptions } from "./picking/raycast.ts";
export type { PlacedModel } from "./placed_model.ts";
export { boxMesh, planeMesh, sphereMesh } from "./primitives.ts";
export type { Orthographic, Perspective, Projection } from "./projection.ts";
export { type ClipPlane, RenderTexture, type RenderTextureOptions } from "./render_texture.ts";
export { Scene } from "./scene.ts";
export type { ShadowRoles } from "./shadow_roles.ts";
export type { Snapshot } from "./snapshot.ts";
export { sweptModel } from "./swept_model.ts";
export {
  type Sampling,
  Texture,
  type TextureFilter,
  type TextureOptions,
  type TextureRectangle,
  type TextureUpdate,
  type TextureWrap,
} from "./texture.ts";
export { axisAngle, type Matrix, type Placeable, type Placement } from "./transform.ts";
export type { Quaternion, Vec3 } from "./vector.ts";
export type { ProjectedPoint, Ray, ViewSize } from "./view_space.ts";
