import type { SelectionReport } from "../../select/mod.ts";
import { mustPresent } from "../../select/presenting.ts";
import { granted } from "../environment.ts";
import { hasDisplay } from "../window/display.ts";
import { Inventory } from "./inventory.ts";
import type { GpuConfig } from "./types.ts";

/** What to judge the adapters by. */
export interface SurveyOptions extends GpuConfig {
  /** Do not ask whether they can present. Default: true only if there is no display. */
  readonly headless?: boolean;
}

/**
 * Surveys the machine afresh, tries every adapter in a child process, and reports the choice that
 * a run would make. When nothing can be chosen, `selected` is null.
 */
export async function surveyGpus(options: SurveyOptions = {}): Promise<SelectionReport> {
  const headless = options.headless ?? (!granted("env") || !granted("ffi") || !hasDisplay());
  const inventory = new Inventory(
    options,
    mustPresent({ ...options, headless }) ? "any" : undefined,
  );
  try {
    await inventory.surveyAfresh();
    await inventory.decideOnProof(options.gpu);
    for (const index of inventory.survey.candidates.keys()) await inventory.decideOnProof(index);
    return await inventory.decideOnProof(options.gpu);
  } finally {
    await inventory.dismissChildren();
  }
}
