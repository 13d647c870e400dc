/** Finds every adapter, asking one driver at a time in a process that may die. */

import type { GraphicsApi, Rejection } from "../../select/mod.ts";
import { WINDOW_STEPS } from "../../select/presenting.ts";
import { granted, mayRunDeno } from "../environment.ts";
import { installHint } from "../install_hint.ts";
import { type ChildPool, type Death, NoChildError } from "./child/pool.ts";
import { type Driver, fileName } from "./drivers.ts";
import { surveyAdapters } from "./other_apis.ts";
import { currentInstance } from "./pin.ts";
import { needsRenderNode, renderNodes } from "./render_nodes.ts";
import type { Candidate, DriverCensus, Survey, WindowKind } from "./types.ts";
import { applyUserSettings, enabledApis } from "./user_settings.ts";
import { signatureOf } from "./vulkan/describe.ts";
import { informedByVulkan } from "./webgpu_survey.ts";

const UNLEARNT = "classes, drivers, memory and adapters that no power preference reaches " +
  "may be unknown";

const ONLY_OPENGL = "Only OpenGL was found, which cannot present to a window. " +
  "Even software rendering needs an installed driver for another API.";

const OPENGL_IN_A_WINDOW: Rejection = {
  code: "cannot-present",
  message: "Deno cannot present to a window through OpenGL",
};

/** Multiarch systems install manifests for 32-bit drivers, which rightly fail to load. */
const FOREIGN_MANIFEST = /i[36]86|32\.json$/;

/** Surveys the machine, by the best means that the platform and the permissions allow. */
export async function surveyMachine(
  pool: ChildPool,
  drivers: readonly Driver[] | undefined,
  window: WindowKind | undefined,
): Promise<Survey> {
  const denied = [!mayRunDeno() && "--allow-run", !granted("env") && "--allow-env"].filter(Boolean);
  const survey = denied.length > 0
    ? await surveyInProcess(`Without ${denied.join(" and ")}`)
    : await surveyInChildren(pool, drivers, window).catch((error: unknown) => {
      if (!(error instanceof NoChildError)) throw error;
      return surveyInProcess(`As no child process started (${error.message})`);
    });
  for (const candidate of survey.candidates) {
    if (!window || candidate.api !== "opengl") continue;
    candidate.canPresent = false;
    candidate.rejections.push(OPENGL_IN_A_WINDOW);
  }
  survey.notices.push(...applyUserSettings(survey.candidates, drivers));
  if (survey.candidates.every(({ api }) => api === "opengl")) {
    if (survey.candidates.length > 0) survey.notices.push(ONLY_OPENGL);
    survey.notices.push(`To get a graphics driver: ${installHint("driver")}`);
  }
  return survey;
}

async function surveyInProcess(cause: string): Promise<Survey> {
  const instance = currentInstance() ??
    { apis: granted("env") ? enabledApis() : ["webgpu" as const], manifests: [] };
  const candidates: Candidate[] = [];
  for (const api of instance.apis) candidates.push(...await surveyAdapters(api, instance));
  const notice = `${cause}, the survey asked only WebGPU, in this process: ` +
    `a faulty driver can crash it, and ${UNLEARNT}.`;
  return { candidates, notices: [notice], isolated: false, hasMesaLayer: false };
}

async function surveyInChildren(
  pool: ChildPool,
  drivers: readonly Driver[] | undefined,
  window: WindowKind | undefined,
): Promise<Survey> {
  const apis = enabledApis();
  const otherApis = apis.filter((api) => api !== "vulkan");
  const [vulkan, ...others] = await Promise.all([
    surveyVulkan(pool, apis.includes("vulkan") ? drivers : [], window),
    ...otherApis.map((api) => askWebGpu(pool, api, [])),
  ]);
  const entries = others.flatMap(({ candidates }) => candidates).map((entry) =>
    informedByVulkan(entry, vulkan.candidates)
  );
  const vague = entries.filter((entry) =>
    entry.class === "unknown" && entry.api !== "opengl" && entry.rejections.length === 0
  );
  for (const api of new Set(vague.map(({ api }) => api))) {
    vulkan.notices.push(`Only WebGPU can be asked about ${api}: ${UNLEARNT}.`);
  }
  const rolls = Object.fromEntries(
    others.flatMap(({ roll }, position) => roll ? [[otherApis[position], roll]] : []),
  );
  return { ...vulkan, candidates: [...vulkan.candidates, ...entries], rolls };
}

async function surveyVulkan(
  pool: ChildPool,
  drivers: readonly Driver[] | undefined,
  window: WindowKind | undefined,
): Promise<Survey> {
  const lists = drivers?.map(({ manifest }) => [manifest]) ?? [[]];
  if (!granted("ffi")) return await surveyVulkanThroughWebGpu(pool, lists, "Without --allow-ffi");

  const candidates: Candidate[] = [];
  const notices = new Set<string>();
  const census: DriverCensus[] = [];
  let hasMesaLayer = false;
  let complete = true;
  const nodes = renderNodes();
  for (const { path } of nodes.filter(({ usable }) => !usable)) {
    notices.add(
      `This user may not open ${path}, which hides its GPU; join the group that owns it.`,
    );
  }

  for (const [position, manifests] of lists.entries()) {
    const nodeBound = drivers !== undefined && needsRenderNode(drivers[position]);
    if (nodeBound && nodes.length === 0) continue;
    const answer = await pool.ask("vulkan", { manifests, window });
    // On Windows the loader comes with a driver, so it is normal for a machine to have neither.
    if (answer.noLoader && Deno.build.os !== "windows") {
      return await surveyVulkanThroughWebGpu(pool, lists, "As there is no Vulkan loader");
    }
    const gpus = answer.candidates ?? [];
    hasMesaLayer ||= answer.hasMesaLayer ?? false;
    if (answer.death) {
      const when = answer.checkingWindow ? WINDOW_STEPS.query : "when asked for its GPUs";
      candidates.push(...rejectAfterDeath(gpus, "vulkan", manifests, answer.death, when));
      continue;
    }
    candidates.push(...gpus);
    // The cache watches the render nodes, so a later start need not load these to see a new GPU.
    if (gpus.length > 0 || !nodeBound) {
      census.push({ manifests, signatures: gpus.map(signatureOf) });
    }
    if (answer.noWindow) {
      notices.add(`Presenting was not checked. ${answer.noWindow}`);
      complete = false;
    }
    if (answer.refusal && manifests.length > 0 && !FOREIGN_MANIFEST.test(manifests[0])) {
      notices.add(
        `The Vulkan driver ${manifests[0]} did not start (VkResult ${answer.refusal}): ` +
          "it is missing, damaged, filtered out, or for other hardware.",
      );
    }
  }
  const survey = { candidates, notices: [...notices], isolated: true, hasMesaLayer };
  return complete ? { ...survey, census } : survey;
}

/**
 * WebGPU reveals classes only when drivers are asked together, so they are asked one by one only to
 * find which one crashed.
 */
async function surveyVulkanThroughWebGpu(
  pool: ChildPool,
  lists: readonly string[][],
  cause: string,
): Promise<Survey> {
  const ask = async (manifests: string[]): Promise<Candidate[]> =>
    (await askWebGpu(pool, "vulkan", manifests)).candidates;
  const died = (entries: Candidate[]): boolean => entries.some((each) => each.rejections.length);
  let candidates = lists.length > 0 ? await ask(lists.flat()) : [];
  if (died(candidates) && lists.length > 1) {
    const alone = await Promise.all(lists.map(ask));
    const safe = lists.filter((_, position) => !died(alone[position])).flat();
    candidates = [...safe.length > 0 ? await ask(safe) : [], ...alone.filter(died).flat()];
  }
  const notices = [`${cause}, the survey asked only WebGPU: ${UNLEARNT}.`];
  return { candidates, notices, isolated: true, hasMesaLayer: false };
}

async function askWebGpu(
  pool: ChildPool,
  api: GraphicsApi,
  manifests: readonly string[],
): Promise<{ candidates: Candidate[]; roll?: string }> {
  const instance = { apis: [api], manifests };
  const { candidates = [], roll, death } = await pool.ask("webgpu", { api, instance }, instance);
  if (!death) return { candidates, roll };
  return {
    candidates: rejectAfterDeath(candidates, api, manifests, death, "when asked for its GPUs"),
  };
}

/** The GPUs of a driver that died, rejected; an entry for the driver itself if it named none. */
function rejectAfterDeath(
  gpus: readonly Candidate[],
  api: GraphicsApi,
  manifests: readonly string[],
  death: Death,
  when: string,
): Candidate[] {
  const driver = manifests.map(fileName).join(", ") || `the ${api} driver`;
  const unnamed: Candidate = {
    name: `Unknown GPU of ${driver}`,
    vendorId: 0,
    deviceId: 0,
    class: "unknown",
    api,
    driver,
    manifests,
    rejections: [],
  };
  const subject = manifests.length > 0 ? `its driver (${driver})` : "its driver";
  const rejection = { code: death.code, message: `${subject} ${death.what} ${when}` };
  return (gpus.length > 0 ? gpus : [unnamed])
    .map((gpu) => ({ ...gpu, rejections: [...gpu.rejections, rejection] }));
}
