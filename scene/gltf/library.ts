// The one place that names the core of glTF Transform.
export {
  type Accessor,
  type Camera as CameraSource,
  type Document,
  type GLTF,
  Logger,
  type Material as MaterialSource,
  type Mesh as MeshSource,
  type Node,
  type Primitive,
  type Skin,
  type Texture as ImageSource,
  type TextureInfo,
  WebIO,
} from "npm:@gltf-transform/core@4.5.1";
