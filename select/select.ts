import { SelectionError } from "./error.ts";
import { presentsByCopy } from "./presenting.ts";
import { rank, wantedBy, withCorrectedClasses } from "./ranking.ts";
import {
  adviceToCopy,
  causesOf,
  reasonForMode,
  reasonForNone,
  reasonForRequest,
} from "./reasons.ts";
import { fingerprintOf, type GpuRequest, matches, parseGpuRequest } from "./request.ts";
import { neededLimits, unmetRequirements } from "./requirements.ts";
import { printable } from "./text.ts";
import type { AdapterFacts, AdapterReport, SelectionConfig, SelectionReport } from "./types.ts";

/**
 * Judges every adapter and chooses one. It throws only for a wrong config: when nothing can be
 * chosen, `selected` is null and `reason` says why.
 *
 * ```ts
 * import { selectAdapter } from "@gantry/gantry/select";
 *
 * const report = selectAdapter([
 *   { name: "Iris Xe", vendorId: 0x8086, deviceId: 0x46a8, class: "integrated", api: "vulkan" },
 *   { name: "RTX 4090", vendorId: 0x10de, deviceId: 0x2684, class: "discrete", api: "vulkan" },
 * ], { gpu: "low-power" });
 * console.log(report.selected, report.reason); // 0 Chose Iris Xe: low power prefers …
 * ```
 */
export function selectAdapter(
  adapters: readonly AdapterFacts[],
  config: SelectionConfig = {},
): SelectionReport {
  const request = parseGpuRequest(config.gpu);
  // This checks the config, which must throw for a bad one even when there are no adapters.
  neededLimits(config);
  presentsByCopy(config);
  const all = withCorrectedClasses(adapters).map((facts, position) =>
    judge(facts, position, request, config)
  );
  const asked = all.filter((adapter) => matches(request, adapter));
  const usable = asked.filter(({ rejections }) => rejections.length === 0);
  const mode = request.kind === "mode" ? request.mode : "specific";
  const wanted = wantedBy(mode);
  const outcome = usable.length > 0 ? rank(usable, wanted) : undefined;
  const reason = !outcome
    ? reasonForNone(request, asked, all)
    : mode === "specific"
    ? reasonForRequest(outcome, request, all)
    : reasonForMode(outcome, wanted, all);
  const advice = adviceToCopy(asked, wanted, outcome?.winner);

  return {
    version: 1,
    mode,
    adapters: all,
    selected: outcome?.winner.index ?? null,
    reason: advice ? `${reason} ${advice}` : reason,
    fellBack: outcome !== undefined && mode !== "specific" && outcome.winner.class !== wanted,
    software: outcome?.winner.class === "cpu",
    notices: [],
  };
}

function judge(
  facts: AdapterFacts,
  position: number,
  request: GpuRequest,
  config: SelectionConfig,
): AdapterReport {
  const rejections = unmetRequirements(facts, config);
  const adapter: AdapterReport = {
    index: facts.index ?? position,
    fingerprint: fingerprintOf(facts),
    name: printable(facts.name),
    vendorId: facts.vendorId,
    deviceId: facts.deviceId,
    class: facts.class,
    api: facts.api,
    driver: facts.driver ? printable(facts.driver) : null,
    busId: facts.busId ? printable(facts.busId) : null,
    memoryBytes: facts.memoryBytes ?? null,
    canPresent: facts.canPresent ?? null,
    limits: { ...facts.limits },
    features: facts.features?.map(printable) ?? null,
    rejections,
  };
  // Naming a software adapter is a choice, not a fallback.
  const named = request.kind !== "mode" && matches(request, adapter);
  if (adapter.class === "cpu" && config.allowSoftware === false && !named) {
    rejections.push({ code: "software-disabled", message: "software rendering is turned off" });
  }
  return adapter;
}

/** The adapter that a report chose. If it chose none, throws an error that lists what exists. */
export function selectedAdapter(report: SelectionReport): AdapterReport {
  const adapter = report.adapters.find(({ index }) => index === report.selected);
  if (adapter) return adapter;

  const specific = report.mode === "specific";
  const lines = [specific || report.adapters.length === 0 ? report.reason : "No GPU can be used."];
  for (const each of report.adapters) {
    const verdict = each.rejections.length > 0 ? causesOf(each) : "usable";
    lines.push(`  ${each.index}  ${each.fingerprint}  ${each.name} (${each.class}): ${verdict}`);
  }
  const advice = specific ? undefined : adviceToCopy(report.adapters, wantedBy(report.mode));
  lines.push(...advice ? [advice] : [], ...report.notices);
  if (report.adapters.length > 0) {
    lines.push(
      specific
        ? "Choose a usable one with --gpu, or run --list-gpus for what to try."
        : "Run --list-gpus for what to try.",
    );
  }
  throw new SelectionError(specific ? "unavailable" : "no-adapter", lines.join("\n"), report);
}
