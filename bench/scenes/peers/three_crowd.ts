/** The ways to give a crowd to three.js. */
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { type Character, WALK_SECONDS } from "../stages/character.ts";
import { type Crowd, walkTime } from "../stages/crowd.ts";
import { positionOf } from "../stages/stage.ts";

/** Adds the characters, and returns what brings them to a time. */
type Add = (parent: THREE.Object3D, crowd: Crowd) => (seconds: number) => void;

function geometryOf({ shape, jointIndices, jointWeights }: Character): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(shape.positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(shape.normals, 3));
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(Uint32Array.from(jointIndices), 4));
  geometry.setAttribute("skinWeight", new THREE.BufferAttribute(jointWeights, 4));
  return geometry.setIndex(new THREE.BufferAttribute(shape.indices, 1));
}

function materialOf({ surfaces: [surface] }: Crowd): THREE.MeshStandardNodeMaterial {
  const { baseColor, metallic: metalness, roughness } = surface;
  const color = new THREE.Color(...baseColor);
  return new THREE.MeshStandardNodeMaterial({ color, metalness, roughness });
}

function clipOf({ joints, times, rootPositions }: Character): THREE.AnimationClip {
  return new THREE.AnimationClip("Walk", WALK_SECONDS, [
    ...joints.map(({ name, rotations }) =>
      new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, times, rotations)
    ),
    new THREE.VectorKeyframeTrack(`${joints[0].name}.position`, times, rootPositions),
  ]);
}

/** Bones below a root that is still at the origin. */
function skeletonOf({ joints }: Character, root: THREE.Object3D): THREE.Skeleton {
  const bones = joints.map(() => new THREE.Bone());
  joints.forEach(({ name, parent, offset }, index) => {
    bones[index].name = name;
    bones[index].position.set(...offset);
    (bones[parent] ?? root).add(bones[index]);
  });
  root.updateMatrixWorld();
  return new THREE.Skeleton(bones);
}

/** A skinned mesh and a mixer for each character, as its manual has it. */
export const addPlainCrowd: Add = (parent, crowd) => {
  const geometry = geometryOf(crowd.character);
  const material = materialOf(crowd);
  const clip = clipOf(crowd.character);
  const mixers = Array.from({ length: crowd.count }, (_, index) => {
    const mesh = new THREE.SkinnedMesh(geometry, material);
    mesh.bind(skeletonOf(crowd.character, mesh));
    mesh.position.set(...positionOf(crowd, index));
    // Its bounds do not follow the pose, so its users turn culling off.
    mesh.frustumCulled = false;
    parent.add(mesh);
    const mixer = new THREE.AnimationMixer(mesh);
    mixer.clipAction(clip).play();
    return mixer;
  });
  return (seconds) => mixers.forEach((mixer, index) => mixer.setTime(walkTime(index, seconds)));
};

/**
 * One skeleton and one mixer pose each character in turn, into one buffer that one instanced draw
 * skins from. Nothing is bounded or culled.
 */
export const addTunedCrowd: Add = (parent, crowd) => {
  const { character, count, positions } = crowd;
  const root = new THREE.Object3D();
  const skeleton = skeletonOf(character, root);
  const mixer = new THREE.AnimationMixer(root);
  const action = mixer.clipAction(clipOf(character)).play();
  const jointCount = character.joints.length;
  const matrices = new THREE.StorageBufferAttribute(count * jointCount, 16);

  const { attribute, Fn, instanceIndex, normalLocal, positionLocal, storage, vec4 } = THREE.TSL;
  const material = materialOf(crowd);
  material.positionNode = Fn(() => {
    const bones = storage(matrices, "mat4").toReadOnly();
    const joints = attribute<"uvec4">("skinIndex", "uvec4").add(instanceIndex.mul(jointCount));
    const weights = attribute<"vec4">("skinWeight", "vec4");
    const skin = (["x", "y", "z", "w"] as const)
      .map((part) => bones.element(joints[part]).mul(weights[part]))
      .reduce((sum, term) => sum.add(term)).toVar();
    normalLocal.assign(skin.mul(vec4(normalLocal, 0)).xyz);
    return skin.mul(vec4(positionLocal, 1)).xyz;
  })();
  const mesh = new THREE.Mesh(geometryOf(character), material);
  mesh.count = count;
  mesh.frustumCulled = false;
  parent.add(mesh);

  return (seconds) => {
    for (let index = 0; index < count; index++) {
      action.time = walkTime(index, seconds);
      mixer.update(0);
      root.position.fromArray(positions, index * 3);
      root.updateMatrixWorld();
      skeleton.update();
      matrices.array.set(skeleton.boneMatrices!, index * jointCount * 16);
    }
    matrices.needsUpdate = true;
  };
};
