import type { ShaderStage } from "../../rhi/mod.ts";
import { BindGroup, type Bindings } from "./bind_group.ts";
import { onceFor } from "./once_for.ts";
import type { Scope } from "./scope.ts";

/**
 * A pass's bind group for each owner. It is made again when it is given other resources, as it is
 * when an output changes its size.
 */
export function changingGroup<Owner extends { readonly scope: Scope }>(
  label: string,
  stages: readonly ShaderStage[] = ["fragment"],
): (owner: Owner, bindings: Bindings) => BindGroup {
  const stateOf = onceFor((_owner: Owner): { key?: string; group?: BindGroup } => ({}));
  return (owner, bindings) => {
    const state = stateOf(owner);
    const key = JSON.stringify(bindings);
    if (state.key === key) return state.group!;
    state.group?.release();
    state.key = key;
    return state.group = new BindGroup(owner.scope, label, stages, () => bindings);
  };
}
