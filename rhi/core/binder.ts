import type { BindGroupHandle } from "../handles.ts";
import { type Action, checkAligned, checkInteger, MAX_UINT32, refuse } from "./check.ts";
import { BIND_GROUP_COUNT } from "./pipelines.ts";
import type { Registry } from "./registry.ts";
import type { Resource } from "./resource.ts";

const SET = "set a bind group";

/** The bind groups set in a pass or bundle. */
export class Binder {
  readonly groups: (Resource<"bindGroup"> | undefined)[] = new Array(BIND_GROUP_COUNT).fill(
    undefined,
  );

  constructor(readonly registry: Registry) {}

  /** Checks the arguments of `setBindGroup`, and leaves the setting to the caller. */
  resolve(
    index: number,
    handle: BindGroupHandle,
    offsets: ArrayLike<number> | undefined,
  ): Resource<"bindGroup"> {
    if ((index & (BIND_GROUP_COUNT - 1)) !== index) {
      checkInteger(SET, "the index", index, 0, BIND_GROUP_COUNT - 1, "limit-exceeded");
    }
    const group = this.registry.get(SET, handle, "bindGroup");
    if (offsets !== undefined || group.info.dynamic.length > 0) checkOffsets(group, offsets ?? []);
    return group;
  }

  /** Checks that every group the pipeline needs is set and fits. */
  check(action: Action, pipeline: Resource<"renderPipeline" | "computePipeline">): void {
    const { layouts } = pipeline.info;
    for (let index = 0; index < layouts.length; index++) {
      const group = this.groups[index];
      const wanted = layouts[index];
      if (group === undefined) {
        refuse(
          "missing-binding",
          action,
          `${pipeline} needs bind group ${index}; call setBindGroup first`,
        );
      }
      const { layout } = group.info;
      if (layout !== wanted && layout.info.signature !== wanted.info.signature) {
        refuse(
          "incompatible",
          action,
          `${group} at index ${index} was made for ${layout}, and ${pipeline} wants ${wanted}`,
        );
      }
    }
  }
}

function checkOffsets(group: Resource<"bindGroup">, offsets: ArrayLike<number>): void {
  const { dynamic } = group.info;
  if (offsets.length !== dynamic.length) {
    refuse(
      "incompatible",
      SET,
      `${group} takes ${dynamic.length} dynamic offsets, not ${offsets.length}`,
    );
  }
  for (let index = 0; index < dynamic.length; index++) {
    const offset = offsets[index];
    const { alignment, maxOffset } = dynamic[index];
    if (offset >>> 0 !== offset || offset > maxOffset || offset % alignment !== 0) {
      const name = `dynamic offset ${index} of ${group}`;
      checkInteger(SET, name, offset, 0, Math.min(maxOffset, MAX_UINT32));
      checkAligned(SET, name, offset, alignment);
    }
  }
}
