/** Decisions put into words. */

import { needsCopy } from "./presenting.ts";
import { type Outcome, ownMemory, rank, type WantedClass } from "./ranking.ts";
import { formatGpuRequest, type GpuRequest, gpuValueFor } from "./request.ts";
import { fold } from "./text.ts";
import type { AdapterReport } from "./types.ts";

type Adapters = readonly AdapterReport[];

/** A saved report may hold thousands of adapters; a sentence names only the first few. */
const MAX_NAMED = 8;

/** An adapter's rejections on one line. */
export function causesOf(adapter: AdapterReport): string {
  return adapter.rejections.map(({ code, message }) => `${code}: ${message}`).join("; ");
}

function rejected(adapters: Adapters): string {
  const named = adapters.slice(0, MAX_NAMED).map((adapter) =>
    `${adapter.name} was rejected (${causesOf(adapter)})`
  );
  if (adapters.length > MAX_NAMED) named.push(`so were ${adapters.length - MAX_NAMED} more`);
  return named.join("; ");
}

function howItWon({ winner, runnerUp }: Outcome, all: Adapters): string {
  if (!runnerUp) return "It is the only usable adapter.";
  const { adapter: other, rule } = runnerUp;
  const rival = fold(other.name) !== fold(winner.name)
    ? other.name
    : other.api !== winner.api
    ? `its ${other.api} entry`
    : `the other of that name${other.busId ? ` at ${other.busId}` : ""}`;
  if (rule.merit) return `It ranks above ${rival} ${rule.merit(winner, other)}.`;
  const tied = winner.class !== "discrete"
    ? "class, limits and API"
    : ownMemory(winner) && ownMemory(other)
    ? "class, limits, API and memory"
    : "class, limits and API, their memory cannot be compared";
  return `It ties with ${rival} in ${tied}, and only ${rule.tieBreak} decided; ` +
    `for the other, use --gpu ${gpuValueFor(other, all)}.`;
}

/**
 * Advice to present by copy, for hardware that was rejected only for presenting. There is none if
 * the winner is of a better class, or is the same card through another API.
 */
export function adviceToCopy(
  asked: Adapters,
  wanted: WantedClass,
  winner?: AdapterReport,
): string | undefined {
  const worthwhile = asked.filter(needsCopy).filter((adapter) =>
    !winner || winner.class === "cpu" ||
    (adapter.api !== "opengl" && rank([adapter, winner], wanted).winner.class === adapter.class)
  );
  if (worthwhile.length === 0) return undefined;
  const { name } = rank(worthwhile, wanted).winner;
  return `${name} failed only at presenting; with --present copy it can draw, and its frames ` +
    "are copied to the window.";
}

/** Why a mode led to this adapter. */
export function reasonForMode(outcome: Outcome, wanted: WantedClass, all: Adapters): string {
  const { winner } = outcome;
  const goal = wanted === "discrete" ? "high performance" : "low power";
  const failed = (test: (adapter: AdapterReport) => boolean): Adapters =>
    all.filter((adapter) => adapter.rejections.length > 0 && test(adapter));
  const won = howItWon(outcome, all);

  if (winner.class === "cpu") {
    const hardware = failed((adapter) => adapter.class !== "cpu");
    const why = hardware.length > 0
      ? `no hardware GPU qualifies: ${rejected(hardware)}`
      : "no hardware GPU was found";
    return `SOFTWARE FALLBACK: ${winner.name} renders on the CPU, because ${why}. ${won}`;
  }

  // A driver that crashed before it listed its GPUs may have had one of the wanted class.
  const passedOver = failed((adapter) =>
    adapter.class === wanted || (adapter.class === "unknown" && adapter.api !== "opengl")
  );
  if (winner.class === wanted) {
    const also = passedOver.length > 0 ? ` ${rejected(passedOver)}.` : "";
    return `Chose ${winner.name}: ${goal} prefers ${article(wanted)} GPU. ${won}${also}`;
  }
  // Most Macs have only one GPU, so this is not a fallback to warn about.
  if (all.length === 1 && winner.api === "metal" && winner.class === "integrated") {
    return `Chose ${winner.name}: it is this machine's only GPU.`;
  }
  const why = passedOver.length > 0 ? rejected(passedOver) : "none is known on this machine";
  const kind = winner.class === "unknown" ? "of unknown class" : winner.class;
  return `Fell back to ${winner.name} (${kind}): ${goal} prefers ${article(wanted)} GPU, ` +
    `but ${why}. ${won}`;
}

const article = (wanted: WantedClass): string =>
  wanted === "discrete" ? "a discrete" : "an integrated";

/** Why a specific request led to this adapter. */
export function reasonForRequest(outcome: Outcome, request: GpuRequest, all: Adapters): string {
  const { winner, runnerUp } = outcome;
  return `Chose ${winner.name}, as requested (${spell(request)}).` +
    (winner.class === "cpu" ? " It renders on the CPU." : "") +
    (runnerUp ? ` Several adapters match. ${howItWon(outcome, all)}` : "");
}

/** Why nothing can be selected. `asked` holds the adapters that the request matches. */
export function reasonForNone(request: GpuRequest, asked: Adapters, all: Adapters): string {
  if (all.length === 0) {
    return "No graphics adapter was found. Even software rendering needs an installed driver, " +
      "such as Mesa's lavapipe or the one from the GPU's maker.";
  }
  if (request.kind === "mode") return `No adapter qualifies: ${rejected(all)}.`;
  const problem = asked.length === 0 ? "matches no adapter" : `cannot be used: ${rejected(asked)}`;
  return `The requested GPU (${spell(request)}) ${problem}. No other is substituted.`;
}

function spell(request: GpuRequest): string {
  return (request.kind === "index" ? "index " : "") + formatGpuRequest(request);
}
