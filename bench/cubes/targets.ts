/** The targets that Gantry is held to. */
import { type CaseName, type ContenderName, PEERS, PLAIN_PEERS, TUNED_PEERS } from "./plan.ts";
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

  const least = (read: typeof cpu, name: CaseName, peers: readonly ContenderName[]): number =>
    Math.min(...peers.map((peer) => read(name, peer)));
  const cpuToPeers = (name: CaseName): number => cpu(name) / least(cpu, name, TUNED_PEERS);
  const wallToFloor = (name: CaseName): number => wall(name) / wall(name, "floor");
  // The plain peers are given their time for the small count, which can only favour them.
  const wallToPeers = (name: "still" | "moving"): number =>
    wall(name) /
    Math.min(least(wall, name, TUNED_PEERS), least(wall, `small-${name}`, PLAIN_PEERS));
  const garbagePerObject = (name: "still" | "moving"): number =>
    Math.max(0, garbage(name) - garbage(`small-${name}`)) / (count(name) - count(`small-${name}`));
  const main: CaseName[] = ["still", "moving", "scattered", "churn", "lights"];
  const large: CaseName[] = ["large-still", "large-moving", "out-of-view"];
  const peak = (names: CaseName[]): number => Math.max(...names.map((name) => memory(name)));

  return [
    atMost("Still: CPU time / the best tuned peer's", cpuToPeers("still"), 0.25),
    atMost("Moving: CPU time / the best tuned peer's", cpuToPeers("moving"), 0.5),
    below("Still: wall time / the best peer's", wallToPeers("still"), 1),
    below("Moving: wall time / the best peer's", wallToPeers("moving"), 1),
    atMost("Still: wall time / the floor's", wallToFloor("still"), 1.5),
    atMost("Moving: wall time / the floor's", wallToFloor("moving"), 1.5),
    below("1% moving, scattered: CPU time", cpu("scattered"), 1, "ms"),
    below("1,000 added and removed each frame: CPU time", cpu("churn"), 1, "ms"),
    atMost("Large, still: wall time / the floor's", wallToFloor("large-still"), 1.5),
    atMost("Large, moving: wall time / the floor's", wallToFloor("large-moving"), 1.5),
    atMost(
      "Large, nine tenths out of view: wall time / all in view",
      wall("out-of-view") / wall("large-still"),
      0.25,
    ),
    atMost("256 point lights: wall time / one light", wall("lights") / wall("still"), 2),
    atMost("Peak memory", peak(main), 250, "MB"),
    atMost("Large: peak memory", peak(large), 600, "MB"),
    atMost(
      "First frame / the quickest peer's",
      first("first-frame") / least(first, "first-frame", PEERS),
      1,
    ),
    atMost("Still: 99th percentile / median CPU time", p99("still") / cpu("still"), 2),
    atMost("Moving: 99th percentile / median CPU time", p99("moving") / cpu("moving"), 2),
    below(
      "Still: garbage per further object and frame",
      garbagePerObject("still"),
      NO_GARBAGE,
      "B",
    ),
    below(
      "Moving: garbage per further object and frame",
      garbagePerObject("moving"),
      NO_GARBAGE,
      "B",
    ),
  ];
}

function atMost(target: string, reached: number, limit: number, unit = "x"): Verdict {
  return { target, unit, limit, ...Number.isFinite(reached) && { reached, met: reached <= limit } };
}

function below(target: string, reached: number, limit: number, unit = "x"): Verdict {
  return { ...atMost(target, reached, limit, unit), ...reached === limit && { met: false } };
}
