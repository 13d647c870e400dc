// The one place that names glTF Transform's extensions, which a plain file never loads.
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRNodeVisibility,
  KHRTextureTransform,
} from "npm:@gltf-transform/extensions@4.5.1";

export type {
  EmissiveStrength,
  InstancedMesh,
  Light as LightSource,
  PBRSpecularGlossiness,
  Transform,
  Transmission,
  Visibility,
} from "npm:@gltf-transform/extensions@4.5.1";

export const READERS = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRNodeVisibility,
  KHRTextureTransform,
];
