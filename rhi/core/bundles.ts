import type { BundleDescriptor } from "../descriptors.ts";
import type { DrawRecorder } from "../encoder.ts";
import type { Backend } from "./backend.ts";
import { checkSynchronous, refuse } from "./check.ts";
import { CheckedDraws, DrawState } from "./draws.ts";
import { checkTargets } from "./pipelines.ts";
import type { Registry } from "./registry.ts";
import { nameOf, Resource } from "./resource.ts";
import { UsageScope } from "./usage_scope.ts";

export function recordBundle(
  registry: Registry,
  backend: Backend,
  { label = "", colors, depth, samples = 1 }: BundleDescriptor,
  record: (draws: DrawRecorder) => void,
): Resource<"bundle"> {
  const action = `create ${nameOf("bundle", label)}`;
  const targets = checkTargets(registry, action, colors, depth, samples);
  const used = new Set<Resource>();
  const state = new DrawState(registry, targets, new UsageScope("bundle"), used);
  const recorder = backend.beginBundle(label, targets);
  try {
    checkSynchronous(action, record(new CheckedDraws(state, recorder)));
  } finally {
    state.open = false;
  }

  const holds = [...used];
  const released = holds.find((held) => held.owner === undefined);
  if (released) refuse("stale-handle", action, `${released} was released while it was recorded`);
  const usesBlendConstant = holds.some((held) =>
    held.is("renderPipeline") && held.info.usesBlendConstant
  );
  const info = { targets, draws: state.draws, uses: state.scope.list(), usesBlendConstant };
  const bundle = new Resource("bundle", label, info, holds);
  bundle.native = recorder.finish();
  return bundle;
}
