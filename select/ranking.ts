/** Which of the usable adapters is best, and which rule says so. */

import { classOfMacGpu } from "./mac_gpus.ts";
import { fold, formatMemory } from "./text.ts";
import {
  type AdapterClass,
  type AdapterFacts,
  type AdapterReport,
  APIS,
  CLASSES,
  type SelectionMode,
} from "./types.ts";

/** The class that a mode wants most. */
export type WantedClass = "discrete" | "integrated";

export function wantedBy(mode: SelectionMode): WantedClass {
  return mode === "low-power" ? "integrated" : "discrete";
}

/** One step of the ranking. The smallest key wins, and an unknown key ties with any. */
interface Rule {
  readonly key: (adapter: AdapterReport, wanted: WantedClass) => number | string | undefined;
  /** Why the winner beat the other. Undefined for a rule that only breaks ties. */
  readonly merit?: (winner: AdapterReport, other: AdapterReport) => string;
  /** What the rule compares, for a rule that only breaks ties. */
  readonly tieBreak?: string;
}

const LOW_POWER_CLASSES: readonly AdapterClass[] = ["integrated", "discrete", ...CLASSES.slice(2)];

const byClass: Rule = {
  key: (adapter, wanted) =>
    (wanted === "discrete" ? CLASSES : LOW_POWER_CLASSES).indexOf(adapter.class),
  merit: (winner, other) => `by class (${winner.class} before ${other.class})`,
};

const byLarger = (limit: string, what: string): Rule => ({
  key: ({ limits }) => typeof limits[limit] === "number" ? -limits[limit] : undefined,
  merit: (winner, other) =>
    winner.limits[limit] === undefined
      ? `by the later rules, once a larger ${what} had ruled that one out`
      : `by its larger ${what} (${winner.limits[limit]} against ${other.limits[limit]})`,
});

const byApi: Rule = {
  key: ({ api }) => APIS.indexOf(api),
  merit: (winner, other) => `by API (${winner.api} before ${other.api})`,
};

/**
 * The memory that counts in ranking. Only a discrete card has its own; others report the system's.
 */
export function ownMemory(adapter: AdapterReport): number | undefined {
  return adapter.class === "discrete" && adapter.memoryBytes ? adapter.memoryBytes : undefined;
}

const byMemory: Rule = {
  key: (adapter) => {
    const bytes = ownMemory(adapter);
    return bytes === undefined ? undefined : -bytes;
  },
  merit: (winner, other) => {
    const [more, less] = [winner, other].map((card) => formatMemory(card.memoryBytes!));
    return more === less
      ? `by its slightly larger memory (both have about ${more})`
      : `by its larger memory (${more} against ${less})`;
  },
};

const RANKING: readonly Rule[] = [
  byClass,
  byLarger("maxTextureDimension2D", "texture limit"),
  byLarger("maxStorageBuffersPerShaderStage", "storage-buffer limit"),
  byApi,
  byMemory,
  { key: ({ vendorId }) => vendorId, tieBreak: "the smaller vendor id" },
  { key: ({ deviceId }) => deviceId, tieBreak: "the smaller device id" },
  { key: ({ name }) => name, tieBreak: "the name" },
  { key: ({ busId }) => busId ?? undefined, tieBreak: "the bus id" },
  { key: ({ driver }) => driver ?? undefined, tieBreak: "the driver's name" },
  { key: ({ index }) => index, tieBreak: "the index" },
];

/** The best adapter and, if there were others, the runner-up with the rule that it lost by. */
export interface Outcome {
  readonly winner: AdapterReport;
  readonly runnerUp?: { readonly adapter: AdapterReport; readonly rule: Rule };
}

/**
 * Ranks one or more adapters. Each rule in turn drops those that lose by it. A sort would depend on
 * the order of the list, because "unknown ties with any" is not transitive.
 */
export function rank(adapters: readonly AdapterReport[], wanted: WantedClass): Outcome {
  const { winner, beaten, rule } = eliminate(adapters, wanted);
  if (!rule) return { winner };
  return { winner, runnerUp: { adapter: eliminate(beaten, wanted).winner, rule } };
}

function eliminate(
  adapters: readonly AdapterReport[],
  wanted: WantedClass,
): { winner: AdapterReport; beaten: readonly AdapterReport[]; rule?: Rule } {
  let field = adapters;
  let last: { beaten: readonly AdapterReport[]; rule?: Rule } = { beaten: [] };
  for (const rule of RANKING) {
    const keys = field.map((adapter) => rule.key(adapter, wanted));
    const best = keys.reduce((a, b) => a === undefined || (b !== undefined && b < a) ? b : a);
    const stays = (position: number): boolean => (keys[position] ?? best) === best;
    const beaten = field.filter((_, position) => !stays(position));
    if (beaten.length > 0) last = { beaten, rule };
    field = field.filter((_, position) => stays(position));
  }
  return { winner: field[0], ...last };
}

/** The adapters, after the corrections for drivers that misreport a class or give none. */
export function withCorrectedClasses(adapters: readonly AdapterFacts[]): AdapterFacts[] {
  const isWarp = ({ vendorId, deviceId }: AdapterFacts): boolean =>
    vendorId === 0x1414 && deviceId === 0x008c;
  const honest = adapters.map((each): AdapterFacts => {
    if (isWarp(each)) return { ...each, class: "cpu" };
    const isUnclassedMac = each.api === "metal" && each.class === "unknown";
    return isUnclassedMac ? { ...each, class: classOfMacGpu(each.name) } : each;
  });

  const claim = ({ vendorId, name }: AdapterFacts, kind: AdapterClass): string =>
    `${kind} ${vendorId} ${fold(name)}`;
  const claims = new Set(
    honest.filter((each) => each.api !== "opengl" && each.class !== "unknown")
      .map((each) => claim(each, each.class)),
  );
  return honest.map((each) =>
    each.api !== "opengl" || isWarp(each)
      ? each
      : { ...each, class: CLASSES.find((kind) => claims.has(claim(each, kind))) ?? each.class }
  );
}
