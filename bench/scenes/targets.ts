/** The targets that Gantry is held to. */
import {
  type Case,
  type CaseName,
  CASES,
  type ContenderName,
  PEERS,
  PLAIN_PEERS,
  TUNED_PEERS,
} from "./plan.ts";
import type { Result, Verdict } from "./results.ts";

/** Less than this cannot be even one heap number for each hundred objects. */
const NO_GARBAGE = 0.1;

/** A missing or faulty result reads as NaN, which leaves every target that needs it undecided. */
export function judge(results: readonly Result[]): Verdict[] {
  const reader =
    (read: (result: Result) => number | undefined) =>
    (name: CaseName, contender: ContenderName = "gantry"): number => {
      const result = results.find((found) => found.case === name && found.contender === contender);
      return (result && !result.fault ? read(result) : undefined) ?? NaN;
    };
  const cpu = reader(({ steady }) => steady?.cpuMedian);
  const p99 = reader(({ steady }) => steady?.cpuP99);
  const wall = reader(({ steady }) => steady?.wall);
  const garbage = reader(({ steady }) => steady?.garbageBytes);
  const memory = reader(({ peakMegabytes }) => peakMegabytes);
  const first = reader(({ firstFrameMs }) => firstFrameMs);
  const count = reader((result) => result.count);
  const start = reader(({ startMs }) => startMs);

  /** The least figure of those peers that compete in a case. */
  const least = (read: typeof cpu, name: CaseName, peers: readonly ContenderName[]): number => {
    const { contenders }: Case = CASES[name];
    return Math.min(
      ...peers.filter((peer) => contenders.includes(peer)).map((peer) => read(name, peer)),
    );
  };
  const toPeers = (read: typeof cpu, name: CaseName): number =>
    read(name) / least(read, name, TUNED_PEERS);
  const wallToFloor = (name: CaseName): number => wall(name) / wall(name, "floor");
  // The plain peers are given their time for the small count, which can only favour them.
  const wallToAll = (name: CaseName, small: CaseName): number =>
    wall(name) / Math.min(least(wall, name, TUNED_PEERS), least(wall, small, PLAIN_PEERS));
  const garbagePerObject = (name: CaseName, small: CaseName): number =>
    Math.max(0, garbage(name) - garbage(small)) / (count(name) - count(small));
  const real: CaseName[] = [
    "parts",
    "parts-edited",
    "glass",
    "dense",
    "walled",
    "textures",
    "city",
  ];
  const main: CaseName[] = ["cubes", "cubes-moving", "scattered", "churn", "lights"];
  const large: CaseName[] = ["large-still", "large-moving", "out-of-view"];
  const peak = (names: CaseName[]): number => Math.max(...names.map((name) => memory(name)));

  return [
    atMost("parts: wall time / the best tuned peer's", toPeers(wall, "parts"), 1.15),
    below("parts: CPU time", cpu("parts"), 1.5, "ms"),
    atMost("parts: first frame", first("parts"), 600, "ms"),
    below("parts-edited: CPU time", cpu("parts-edited"), 2.5, "ms"),
    atMost("glass: wall time / the best unsorted peer's", toPeers(wall, "glass"), 1.25),
    atMost("dense: wall time / the best tuned peer's", toPeers(wall, "dense"), 1 / 8),
    atMost("walled: wall time / the best tuned peer's", toPeers(wall, "walled"), 1 / 6),
    atMost("textures: first frame / the best tuned peer's", toPeers(first, "textures"), 1),
    atMost("city: wall time / the best tuned peer's", toPeers(wall, "city"), 1 / 4),
    atMost("crowd: CPU time / the best peer's", cpu("crowd") / least(cpu, "crowd", PEERS), 1 / 5),
    atMost("crowd: wall time", wall("crowd"), 1000 / 60, "ms"),
    ...[...real, "cubes" as const].map((name) =>
      below(`${name}: peak memory / the leanest tuned peer's`, toPeers(memory, name), 1)
    ),
    atMost("cubes: wall time / the best tuned peer's", toPeers(wall, "cubes"), 0.78),
    atMost("cubes: CPU time / the floor's", cpu("cubes") / cpu("cubes", "floor"), 1.4),
    atMost("cubes-bulk: CPU time / the best tuned peer's", toPeers(cpu, "cubes-bulk"), 0.8),
    below("cubes: wall time / any peer's", wallToAll("cubes", "small-still"), 1),
    below("cubes-moving: wall time / any peer's", wallToAll("cubes-moving", "small-moving"), 1),
    ...(["cubes", "cubes-moving", "large-still", "large-moving"] as const).map((name) =>
      atMost(`${name}: wall time / the floor's`, wallToFloor(name), 1.5)
    ),
    ...([["cubes-shadows", "cubes-moving"], ["city-shadows", "city"]] as const).flatMap((
      [name, without],
    ) => [
      atMost(`${name}: wall time / without shadows`, wall(name) / wall(without), 2.5),
      below(`${name}: wall time / the best tuned peer's`, toPeers(wall, name), 1),
    ]),
    below("scattered: CPU time", cpu("scattered"), 1, "ms"),
    below("churn: CPU time", cpu("churn"), 1, "ms"),
    atMost("out-of-view: wall time / all in view", wall("out-of-view") / wall("large-still"), 0.25),
    atMost("lights: wall time / one light", wall("lights") / wall("cubes"), 2),
    atMost("Peak memory with 100,000 cubes", peak(main), 250, "MB"),
    atMost("Peak memory with a million cubes", peak(large), 600, "MB"),
    atMost("start: time / the quickest peer's", start("start") / least(start, "start", PEERS), 1),
    ...([["cubes", "small-still"], ["cubes-moving", "small-moving"]] as const).flatMap((
      [name, small],
    ) => [
      atMost(`${name}: 99th percentile / median CPU time`, p99(name) / cpu(name), 2),
      below(
        `${name}: garbage per further object and frame`,
        garbagePerObject(name, small),
        NO_GARBAGE,
        "B",
      ),
    ]),
  ];
}

function atMost(target: string, reached: number, limit: number, unit = "x"): Verdict {
  return { target, unit, limit, ...Number.isFinite(reached) && { reached, met: reached <= limit } };
}

function below(target: string, reached: number, limit: number, unit = "x"): Verdict {
  return { ...atMost(target, reached, limit, unit), ...reached === limit && { met: false } };
}
