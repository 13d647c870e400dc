/**
 * A driver's claims may be false, so an adapter counts as working only once a child has drawn a
 * frame on it. That is its proof.
 */

import type { Rejection } from "../../select/mod.ts";
import { WINDOW_STEPS } from "../../select/presenting.ts";
import { limitShortfalls } from "../../select/requirements.ts";
import type { Stage } from "./attach.ts";
import type { Answer, ChildPool, Death } from "./child/pool.ts";
import { currentInstance, isLoaded, lookalikesOf, pinsFor } from "./pin.ts";
import type { Candidate, DeviceNeeds, Pin, Survey, WindowKind } from "./types.ts";

const DURING: Readonly<Record<Stage, string>> = {
  adapter: "when asked for the adapter",
  surface: WINDOW_STEPS.surface,
  device: "while opening a device",
  frame: "while drawing a frame",
};

/**
 * Tries each pin on an adapter. It ends in one of four ways: the adapter has a pin that works; it
 * has a rejection; its offer falls short of the needs; or another adapter caused the fault and is
 * rejected.
 */
export async function prove(
  pool: ChildPool,
  candidate: Candidate,
  survey: Survey,
  needs: DeviceNeeds,
  window: WindowKind | undefined,
  pins: readonly Pin[] = pinsFor(candidate, survey),
): Promise<void> {
  const tryOn = (candidate: Candidate, pin: Pin): Promise<Answer<"trial">> =>
    pool.ask("trial", { candidate, pin, needs, window }, pin.instance);
  const tryAlone = (candidate: Candidate): Promise<Answer<"trial">> =>
    tryOn(candidate, {
      instance: { apis: [candidate.api], manifests: candidate.manifests },
      steering: pinsFor(candidate, survey)[0]?.steering ?? {},
    });

  candidate.pin = undefined;
  for (const pin of pins) {
    if (!await putsFirst(pool, pin, candidate, survey)) continue;
    let answer = await tryOn(candidate, pin);
    // A loss while Deno waits for the frames makes it panic. Like any single loss, that gets
    // another try.
    if (answer.death?.code === "device-failed" && answer.stage === "frame") {
      answer = await tryOn(candidate, pin);
    }
    if (answer.rejection?.code === "unreachable") continue;

    const { manifests, apis } = pin.instance;
    const shared = apis.length > 1 || manifests.length > candidate.manifests.length;
    if (answer.death && shared && involvesEveryDriver(answer.stage)) {
      answer = await tryAlone(candidate);
      if (!answer.death) {
        const others = survey.candidates.filter((other) =>
          other !== candidate && other.rejections.length === 0 && isLoaded(other, pin.instance)
        );
        if (await rejectCulprits(others, tryAlone)) return;
        continue; // Each works alone, so a narrower pin may do.
      }
    }
    return record(candidate, pin, answer, needs, window);
  }
  candidate.rejections.push(unreachable(candidate, survey));
}

function involvesEveryDriver(stage: Stage = "adapter"): boolean {
  return stage === "adapter" || stage === "surface";
}

async function rejectCulprits(
  suspects: readonly Candidate[],
  tryAlone: (candidate: Candidate) => Promise<Answer<"trial">>,
): Promise<boolean> {
  await Promise.all(suspects.map(async (suspect) => {
    const { death, stage } = await tryAlone(suspect);
    if (death) suspect.rejections.push(causeOfDeath(death, stage));
  }));
  return suspects.some(({ rejections }) => rejections.length > 0);
}

function causeOfDeath(
  { code, what }: Death,
  stage: Stage = "adapter",
  window?: WindowKind,
): Rejection {
  const during = stage === "frame" && window ? WINDOW_STEPS.frame : DURING[stage];
  return { code, message: `its driver ${what} ${during}` };
}

function record(
  candidate: Candidate,
  pin: Pin,
  answer: Answer<"trial">,
  needs: DeviceNeeds,
  window: WindowKind | undefined,
): void {
  const { death, stage, rejection, offer, presented } = answer;
  candidate.offer = offer ?? candidate.offer;
  if (death) candidate.rejections.push(causeOfDeath(death, stage, window));
  else if (!rejection) {
    candidate.pin = pin;
    if (presented) candidate.canPresent = true;
  } else if (rejection.code === "cannot-present") {
    candidate.canPresent = false;
    candidate.rejections.push(rejection);
  } else if (!fallsShort(candidate, needs)) candidate.rejections.push(rejection);
}

/**
 * Whether the policy will reject the adapter for its limits or features, with a clearer message.
 */
function fallsShort({ offer }: Candidate, needs: DeviceNeeds): boolean {
  if (!offer) return false;
  return Object.keys(limitShortfalls(offer.limits, needs)).length > 0 ||
    (needs.requiredFeatures ?? []).some((name) => !offer.features.includes(name));
}

/** Whether a pin puts this adapter ahead of those that WebGPU would mistake for it. */
export async function putsFirst(
  pool: ChildPool,
  pin: Pin,
  candidate: Candidate,
  survey: Survey,
): Promise<boolean> {
  const rivals = lookalikesOf(candidate, survey)
    .filter((other) => other.name === candidate.name && isLoaded(other, pin.instance));
  if (rivals.length === 0 || candidate.uuid === undefined) return true;

  const identity = (gpu: Candidate): string =>
    JSON.stringify([gpu.name, gpu.class, gpu.driver, gpu.busId, gpu.uuid, gpu.limits]);
  const position = (gpu: Candidate): number => survey.candidates.indexOf(gpu);
  // Of cards that nothing tells apart, only a driver's first is certain to be the one that opens.
  const mistakable = rivals.some((rival) =>
    identity(rival) === identity(candidate) &&
    (rival.manifests[0] !== candidate.manifests[0] || position(rival) < position(candidate))
  );
  if (mistakable) return false;

  const { first } = await pool.ask("order", { pin, candidate });
  return first !== undefined && identity(first) === identity(candidate);
}

function unreachable(candidate: Candidate, survey: Survey): Rejection {
  const message = currentInstance()
    ? "the runtime cannot open it without a restart"
    : lookalikesOf(candidate, survey).length > 0
    ? "the runtime always opens another card with the same ids on the same driver" +
      (survey.hasMesaLayer ? "" : ", as Mesa's device-select layer is not installed")
    : "the runtime opens another adapter, or none, however it is asked";
  return { code: "unreachable", message };
}
