import type { AnyHandle, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import type { GpuCache, Group } from "../gpu_cache.ts";

/** One mip level of a texture, and a bind group that holds it. */
interface Level {
  readonly view: TextureViewHandle;
  readonly group: Group;
}

/** Lends `work` a view and a group for each of a texture's mip levels, and then releases them. */
export function withLevels(
  { device }: GpuCache,
  texture: TextureHandle,
  kind: "2d" | "2d-array",
  bind: (view: TextureViewHandle) => Group,
  work: (levels: readonly Level[]) => void,
): void {
  const scratch: AnyHandle[] = [];
  try {
    work(Array.from({ length: device.describeTexture(texture).mipLevels }, (_, baseMip) => {
      const view = device.createTextureView(texture, { kind, baseMip, mipCount: 1 });
      scratch.push(view);
      const group = bind(view);
      scratch.push(group.handle);
      return { view, group };
    }));
  } finally {
    for (const handle of scratch.reverse()) device.release(handle);
  }
}
