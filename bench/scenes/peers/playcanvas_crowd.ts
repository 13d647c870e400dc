/** The ways to give a crowd to PlayCanvas. */
import * as pc from "playcanvas";
import { type Character, WALK_SECONDS } from "../stages/character.ts";
import { type Crowd, walkTime } from "../stages/crowd.ts";
import { positionOf } from "../stages/stage.ts";
import { addEntity, materialOf } from "./playcanvas_techniques.ts";

/** Adds the characters, and returns what brings them to a time. */
type Add = (app: pc.AppBase, crowd: Crowd) => (seconds: number) => void;

/** The standard material's hook, skinning from one buffer of every character's matrices. */
const CROWD_CHUNKS = {
  transformInstancingVS: `
    attribute first_bone: f32;
    attribute joints: vec4f;
    attribute weights: vec4f;
    var<storage, read> bones: array<mat4x4f>;
    fn getModelMatrix() -> mat4x4f {
      let at = vec4u(joints + first_bone);
      return bones[at.x] * weights.x + bones[at.y] * weights.y + bones[at.z] * weights.z +
        bones[at.w] * weights.w;
    }`,
};

function meshOf(app: pc.AppBase, { shape }: Character): pc.Mesh {
  const mesh = new pc.Mesh(app.graphicsDevice);
  mesh.setPositions(shape.positions);
  mesh.setNormals(shape.normals);
  mesh.setIndices(shape.indices);
  return mesh;
}

function inverseBindsOf({ joints }: Character): pc.Mat4[] {
  return joints.map(({ position: [x, y, z] }) => new pc.Mat4().setTranslate(-x, -y, -z));
}

function trackOf({ joints, times, rootPositions }: Character): pc.AnimTrack {
  const pathTo = (joint: number): string[] =>
    joint < 0 ? [] : [...pathTo(joints[joint].parent), joints[joint].name];
  const curve = (joint: number, property: string, output: number): pc.AnimCurve => {
    const path = { entityPath: pathTo(joint), component: "graph", propertyPath: [property] };
    return new pc.AnimCurve([path], 0, output, pc.INTERPOLATION_LINEAR);
  };
  return new pc.AnimTrack("Walk", WALK_SECONDS, [new pc.AnimData(1, times)], [
    ...joints.map(({ rotations }) => new pc.AnimData(4, rotations)),
    new pc.AnimData(3, rootPositions),
  ], [
    ...joints.map((_, index) => curve(index, "localRotation", index)),
    curve(0, "localPosition", joints.length),
  ]);
}

/**
 * Bones below a root, and what poses them. It is the evaluator without the state graph above it.
 */
function rigOf(
  { joints }: Character,
  track: pc.AnimTrack,
  root: pc.GraphNode,
): { bones: pc.GraphNode[]; pose(time: number): void } {
  const bones = joints.map(({ name }) => new pc.GraphNode(name));
  joints.forEach(({ parent, offset }, index) => {
    bones[index].setLocalPosition(...offset);
    (bones[parent] ?? root).addChild(bones[index]);
  });
  const evaluator = new pc.AnimEvaluator(new pc.DefaultAnimBinder(root));
  // It stands still, so that it is sampled only where it is put.
  const clip = new pc.AnimClip(track, 0, 1, false, true);
  evaluator.addClip(clip);
  return {
    bones,
    pose(time: number): void {
      clip.time = time;
      evaluator.update(0);
    },
  };
}

/** A skin and an evaluator for each character. */
export const addPlainCrowd: Add = (app, crowd) => {
  const { character } = crowd;
  const mesh = meshOf(app, character);
  mesh.setVertexStream(
    pc.SEMANTIC_BLENDINDICES,
    character.jointIndices,
    4,
    undefined,
    pc.TYPE_UINT8,
  );
  mesh.setVertexStream(pc.SEMANTIC_BLENDWEIGHT, character.jointWeights, 4);
  mesh.update();
  const names = character.joints.map(({ name }) => name);
  const skin = mesh.skin = new pc.Skin(app.graphicsDevice, inverseBindsOf(character), names);
  const material = materialOf(app, crowd.surfaces[0]);
  const track = trackOf(character);
  const rigs = Array.from({ length: crowd.count }, (_, index) => {
    const meshInstance = new pc.MeshInstance(mesh, material);
    const entity = addEntity(app, meshInstance);
    entity.setLocalPosition(...positionOf(crowd, index));
    const rig = rigOf(character, track, entity);
    meshInstance.skinInstance = Object.assign(new pc.SkinInstance(skin), { bones: rig.bones });
    return rig;
  });
  return (seconds) => rigs.forEach((rig, index) => rig.pose(walkTime(index, seconds)));
};

/**
 * One skeleton and one evaluator pose each character in turn, into one buffer that one instanced
 * draw skins from. Nothing is bounded or culled.
 */
export const addTunedCrowd: Add = (app, crowd) => {
  const { character, count, positions } = crowd;
  const device = app.graphicsDevice;
  const root = new pc.GraphNode("root");
  const { bones, pose } = rigOf(character, trackOf(character), root);
  const inverseBinds = inverseBindsOf(character);
  const matrices = new Float32Array(count * bones.length * 16);
  const buffer = new pc.StorageBuffer(device, matrices.byteLength, pc.BUFFERUSAGE_COPY_DST);

  const mesh = meshOf(app, character);
  mesh.setVertexStream(pc.SEMANTIC_ATTR12, Float32Array.from(character.jointIndices), 4);
  mesh.setVertexStream(pc.SEMANTIC_ATTR14, character.jointWeights, 4);
  mesh.update();
  const material = materialOf(app, crowd.surfaces[0]);
  material.shaderChunksVersion = "2.24";
  material.getShaderChunks(pc.SHADERLANGUAGE_WGSL).add(CROWD_CHUNKS);
  material.setAttribute("first_bone", pc.SEMANTIC_ATTR11);
  material.setAttribute("joints", pc.SEMANTIC_ATTR12);
  material.setAttribute("weights", pc.SEMANTIC_ATTR14);
  material.setParameter("bones", buffer);
  material.update();
  const format = new pc.VertexFormat(device, [
    { semantic: pc.SEMANTIC_ATTR11, components: 1, type: pc.TYPE_FLOAT32 },
  ]);
  const data = Float32Array.from({ length: count }, (_, index) => index * bones.length).buffer;
  const meshInstance = new pc.MeshInstance(mesh, material);
  meshInstance.setInstancing(new pc.VertexBuffer(device, format, count, { data }));
  addEntity(app, meshInstance);

  const matrix = new pc.Mat4();
  return (seconds) => {
    for (let index = 0, at = 0; index < count; index++) {
      pose(walkTime(index, seconds));
      root.setLocalPosition(
        positions[index * 3],
        positions[index * 3 + 1],
        positions[index * 3 + 2],
      );
      for (let joint = 0; joint < bones.length; joint++, at += 16) {
        matrix.mulAffine2(bones[joint].getWorldTransform(), inverseBinds[joint]);
        matrices.set(matrix.data, at);
      }
    }
    buffer.write(0, matrices, 0, matrices.length);
  };
};
