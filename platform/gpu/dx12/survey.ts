/** Joins what DXGI knows of each card to what WebGPU can reach. */

import type { Candidate, InstanceSetup } from "../types.ts";
import { surveyThroughWebGpu } from "../webgpu_survey.ts";
import { inspectCards, listCards } from "./cards.ts";

const UNREACHABLE = "no power preference reaches it, and DX12 has no other way to ask for a card";

/** Every DX12 card. Between slow steps, `onStep` is given those that are known by then. */
export async function surveyDx12(
  instance: InstanceSetup,
  onStep: (known: Candidate[]) => void,
): Promise<Candidate[]> {
  const listed = listCards();
  const step = (): void => onStep(listed);
  step();
  // A card has one device per process. While these are held, wgpu's requests find them ready.
  using devices = new DisposableStack();
  const cards = inspectCards(devices, step);
  const unmatched = await surveyThroughWebGpu("dx12", instance, step);

  // Of identical cards wgpu takes the first, as this does.
  const joined = cards.map((card): Candidate => {
    if (card.rejections.length > 0) return card;
    const position = unmatched.findIndex((entry) => isSameCard(entry, card));
    if (position < 0) {
      return { ...card, rejections: [{ code: "unreachable", message: UNREACHABLE }] };
    }
    const [entry] = unmatched.splice(position, 1);
    return { ...entry, ...card, class: card.class === "unknown" ? entry.class : card.class };
  });
  return [...joined, ...unmatched];
}

/** Without a GPU, Windows lists its software renderer twice, and flags only one as software. */
function isSameCard(entry: Candidate, card: Candidate): boolean {
  return entry.vendorId === card.vendorId && entry.deviceId === card.deviceId &&
    (entry.class === "cpu") === (card.class === "cpu");
}
