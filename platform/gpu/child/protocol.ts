/** What the survey's child is asked, and what it answers: one line of JSON each. */

import type { GraphicsApi, Rejection } from "../../../select/mod.ts";
import type { Stage } from "../attach.ts";
import type { Candidate, DeviceNeeds, InstanceSetup, Offer, Pin, WindowKind } from "../types.ts";

/** Each job's question, and the findings that its answer is built up from. */
export interface Jobs {
  /** Asks one Vulkan driver about its GPUs. */
  vulkan: {
    question: { manifests: readonly string[]; window?: WindowKind };
    findings: {
      noLoader: true;
      hasMesaLayer: boolean;
      /** The `VkResult` with which the driver refused to start. */
      refusal: number;
      candidates: Candidate[];
      checkingWindow: true;
      /** Why there was no window to ask about. */
      noWindow: string;
    };
  };
  /** Asks WebGPU for the adapters of one API. */
  webgpu: {
    question: { api: GraphicsApi; instance: InstanceSetup };
    findings: { candidates: Candidate[]; roll: string };
  };
  /** Finds which of the Vulkan GPUs with a candidate's ids and name a pin puts first. */
  order: {
    question: { pin: Pin; candidate: Candidate };
    findings: { first: Candidate };
  };
  /** Opens a device and draws a frame. */
  trial: {
    question: { candidate: Candidate; pin: Pin; needs: DeviceNeeds; window?: WindowKind };
    findings: { stage: Stage; offer: Offer; presented: true; rejection: Rejection };
  };
}

export type Question<Job extends keyof Jobs> = Jobs[Job]["question"];

/** Findings are sent as soon as they are made, so that they outlive a crash. */
export type Findings<Job extends keyof Jobs> = Partial<Jobs[Job]["findings"]>;

/** One line from the child. An empty one says that it has begun the job. */
export interface Message {
  readonly findings?: object;
  readonly done?: true;
}

/** Starts each of the child's lines, because drivers print to standard output too. */
export const MESSAGE_MARK = "\u001egantry ";

/** The complete lines of a stream. */
export async function* linesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let pending = "";
  for await (const bytes of stream) {
    const lines = (pending + decoder.decode(bytes, { stream: true })).split("\n");
    pending = lines.pop() ?? "";
    yield* lines;
  }
}
