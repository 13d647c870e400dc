/** Blurs an environment on the GPU, once for each roughness. */

import type { Environment } from "../../scene/mod.ts";
import { BindGroup, type Binding, sampler, texture, uniform } from "../gpu/bind_group.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import { constants, struct } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import { ATLAS, describeAtlas, layOutAtlas, type Tile } from "./atlas.ts";
import { LightTree, PATCH, ROW_PATCHES } from "./light_tree.ts";
import { halfFloatScale, uploadPanorama } from "./panorama.ts";
import panoramaCode from "./panorama.wgsl" with { type: "text" };
import code from "./prefilter.wgsl" with { type: "text" };
import { type Sun, SUN_RADIUS, survey } from "./sun.ts";

const label = "environment";
const FORMAT = "rgba16float";
const WORKGROUP_EDGE = 8;
/** An image is harsh if its brightest pixel is this many times its mean. */
const HARSH = 200;
const KINDS = { mirror: 0, glossy: 1, matte: 2 } as const;
const TILE = struct("Tile", { origin: "vec2u", edge: "u32", kind: "u32", alpha: "f32" });
const SUN_DISC = struct("SunDisc", { center: "vec3f", radius: "f32", ceiling: "f32" });

const pipelineFor = computePipeline(
  label,
  [TILE, SUN_DISC, PATCH].map(({ wgsl }) => wgsl).join("") +
    constants({ MIRROR: KINDS.mirror, MATTE: KINDS.matte, ROW_PATCHES, WORKGROUP_EDGE }) +
    panoramaCode + code,
);

/** An environment on the GPU. */
export interface Prefiltered {
  /** The three bindings of atlas.wgsl. */
  readonly atlas: readonly Binding[];
  /** Its own image and a sampler, for `sample_panorama`. */
  panorama(): readonly Binding[];
  /** Frees that image, which only the sky needs. The next `panorama` uploads it again. */
  dropPanorama(): void;
}

export function prefilter(scope: Scope, environment: Environment): Prefiltered {
  const { peak, mean, sun } = survey(environment);
  const scale = halfFloatScale(peak);
  const tree = new LightTree(environment, scale, sun);
  const layout = layOutAtlas(environment.width, tree.finest, peak > HARSH * mean);
  const { width, height } = layout;
  const usage = ["sampled", "storage"] as const;
  const view = scope.createView(
    scope.createTexture({ label, width, height, format: FORMAT, usage }),
  );
  const filtering = sampler(sharedSampler(scope, {
    label,
    magFilter: "linear",
    minFilter: "linear",
    mipFilter: "linear",
    addressU: "repeat",
    addressV: "clamp-to-edge",
  }));
  let image: { scope: Scope; binding: Binding } | undefined;
  const panorama = (): Binding[] => {
    image ??= scope.attempt((own) => {
      own.dependOn(view);
      return { scope: own, binding: texture(uploadPanorama(own, environment, scale)) };
    });
    return [image.binding, filtering];
  };
  const dropPanorama = (): void => {
    image?.scope.dispose();
    image = undefined;
  };
  scope.attempt((scratch) => {
    const output = texture(view, { kind: "storage-texture", format: FORMAT });
    const disc = uploadSunDisc(scratch, sun, scale);
    const sources = [uploadPatches(scratch, tree), ...panorama(), disc];
    fillTiles(scratch, layout.tiles, output, sources);
    scratch.dispose();
  });
  const places = new UniformBuffer(scope, label, [ATLAS]);
  describeAtlas(places.parts[0], layout, scale, sun);
  places.upload();
  return {
    panorama,
    dropPanorama,
    atlas: [filtering, texture(view), uniform(places.parts[0].range)],
  };
}

/** Without a sun, the disc has no radius. */
function uploadSunDisc(scope: Scope, sun: Sun | undefined, scale: number): Binding {
  const disc = new UniformBuffer(scope, label, [SUN_DISC]);
  const [{ floats, range }] = disc.parts;
  if (sun) {
    floats.set(sun.center, SUN_DISC.at.center);
    floats[SUN_DISC.at.radius] = SUN_RADIUS;
    floats[SUN_DISC.at.ceiling] = sun.ceiling * scale;
  }
  disc.upload();
  return uniform(range);
}

/** As a texture, which a CPU's driver reads several times as fast as a buffer. */
function uploadPatches(scope: Scope, { patches }: LightTree): Binding {
  const handle = scope.createTexture({
    label,
    width: ROW_PATCHES * PATCH.words / 4,
    height: patches.length / PATCH.words / ROW_PATCHES,
    format: "rgba32float",
    usage: ["sampled", "copy-dst"],
  });
  scope.device.writeTexture(handle, patches);
  return texture(scope.createView(handle), { sampleType: "unfilterable-float" });
}

function fillTiles(
  scope: Scope,
  tiles: readonly Tile[],
  output: Binding,
  sources: readonly Binding[],
): void {
  const settings = new UniformBuffer(scope, label, tiles.map(() => TILE));
  const groups = tiles.map(({ x, y, edge, kind, alpha }, index) => {
    const { floats, integers, range } = settings.parts[index];
    integers.set([x, y], TILE.at.origin);
    integers[TILE.at.edge] = edge;
    integers[TILE.at.kind] = KINDS[kind];
    floats[TILE.at.alpha] = alpha;
    return new BindGroup(scope, label, ["compute"], () => [output, uniform(range), ...sources]);
  });
  settings.upload();
  const pipeline = pipelineFor(scope, [groups[0]]);
  const handles = groups.map(({ handle }) => handle);
  scope.device.submit((encoder) =>
    encoder.computePass({ label }, (pass) => {
      pass.setPipeline(pipeline);
      tiles.forEach(({ edge }, index) => {
        const across = Math.ceil(edge / WORKGROUP_EDGE);
        pass.setBindGroup(0, handles[index]);
        pass.dispatch(across, across);
      });
    })
  );
}
