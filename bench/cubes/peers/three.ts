/** three.js: a mesh per object, or an `InstancedMesh` in a `BundleGroup` with no output pass. */
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import {
  bobHeights,
  BOX_SIZES,
  CubeGrid,
  FINISHES,
  FOV_Y,
  materialOf,
  meshOf,
  phaseOf,
  SUN,
} from "../../../host/scenes/cubes_layout.ts";
import { compete } from "../contenders/harness.ts";
import { Instances, MATRIX_Y } from "../contenders/instances.ts";
import { BACKGROUND } from "../contenders/layout.ts";
import { onCanvas } from "./canvas.ts";

function addPlain(scene: THREE.Scene, { count, positions }: CubeGrid): (seconds: number) => void {
  const geometries = BOX_SIZES.map((size) => new THREE.BoxGeometry(...size));
  const materials = FINISHES.map(({ baseColor, metallic, roughness }) =>
    new THREE.MeshStandardMaterial({
      color: new THREE.Color(...baseColor),
      metalness: metallic,
      roughness,
    })
  );
  const meshes = Array.from({ length: count }, (_, index) => {
    const mesh = new THREE.Mesh(geometries[meshOf(index)], materials[materialOf(index)]);
    mesh.position.fromArray(positions, index * 3);
    scene.add(mesh);
    return mesh;
  });
  return (seconds) => {
    const heights = bobHeights(seconds);
    for (let index = 0; index < count; index++) {
      meshes[index].position.y = positions[index * 3 + 1] + heights[phaseOf(index)];
    }
  };
}

function addTuned(scene: THREE.Scene, grid: CubeGrid): (seconds: number) => void {
  const instances = new Instances(grid), matrices = instances.matrices();
  const geometry = new THREE.BoxGeometry();
  geometry.setAttribute("finish", new THREE.InstancedBufferAttribute(instances.finishes(), 2));
  const finish = THREE.TSL.attribute<"vec2">("finish", "vec2");
  const material = new THREE.MeshStandardNodeMaterial();
  material.metalnessNode = finish.x;
  material.roughnessNode = finish.y;

  const mesh = new THREE.InstancedMesh(geometry, material, 0);
  mesh.count = grid.count;
  mesh.instanceMatrix = new THREE.InstancedBufferAttribute(matrices, 16);
  mesh.instanceColor = new THREE.InstancedBufferAttribute(instances.colors(), 3);
  mesh.frustumCulled = mesh.matrixAutoUpdate = false;
  scene.add(new THREE.BundleGroup().add(mesh));
  return (seconds) => {
    instances.bob(seconds, matrices, MATRIX_Y);
    mesh.instanceMatrix.needsUpdate = true;
  };
}

// three always starts an animation loop, even when the caller steps the frames.
Object.assign(globalThis, { requestAnimationFrame: (): number => 0 });

await compete(async (job) => {
  const canvas = new OffscreenCanvas(job.width, job.height);
  const renderer = new THREE.WebGPURenderer({
    canvas,
    antialias: false,
    powerPreference: "high-performance",
  });
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.frameAutoUpdate = false;
  await renderer.init();
  renderer.getContext(); // Configures the canvas.

  const grid = new CubeGrid(job.count), scene = new THREE.Scene();
  scene.background = new THREE.Color().setRGB(...BACKGROUND, THREE.SRGBColorSpace);
  const sun = new THREE.DirectionalLight(0xffffff, SUN.intensity);
  sun.position.set(...SUN.direction).negate();
  scene.add(sun);
  const fov = THREE.MathUtils.radToDeg(FOV_Y), aspect = job.width / job.height;
  const camera = new THREE.PerspectiveCamera(fov, aspect, grid.distance / 10, grid.distance * 2);
  const orbit = (seconds: number): void => {
    camera.position.set(...grid.eye(seconds));
    camera.lookAt(0, 0, 0);
  };
  orbit(0);

  const bobAll = (job.tuned ? addTuned : addPlain)(scene, grid);
  const update = job.activity === "moving" ? bobAll : orbit;
  const output = job.tuned ? new THREE.DirectRenderPipeline(renderer) : renderer;
  renderer.sortObjects = !job.tuned;
  return onCanvas(canvas, (seconds) => {
    renderer.updateFrame();
    update(seconds);
    output.render(scene, camera);
  });
});
