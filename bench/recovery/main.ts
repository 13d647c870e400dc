/**
 * How long the default scene is off the screen when its device is lost: from the loss to the second
 * frame on the new device, at 1600x900 on lavapipe, to within 20 ms. Each run is a new process.
 * Exits with 1 if the slowest misses the target.
 *
 *     deno task bench:recovery [--runs N]
 */

import { parseArgs } from "../../tests/support/parse_args.ts";
import { startDisplay } from "../../tests/support/display.ts";
import { spawnDeno, waitFor } from "../../tests/support/process.ts";
import { DISCRETE, type Machine, pretendMachine } from "../../tests/support/stand_in/mod.ts";
import { median } from "../statistics.ts";

const TARGET_MS = 1000;
/** Far enough in for start-up to be over. */
const LOST_SUBMIT = 10;
/** A still picture would not be drawn again. */
const KEEP_DRAWING = ["--frames", "9999"];
const MODES = { window: [], headless: ["--headless"] };

const { values } = parseArgs({ options: { runs: { type: "string", default: "7" } } });
await using display = await startDisplay();

/** Watches the driver's own log, so that the program under test is the one that users run. */
async function timeRecovery(machine: Machine, args: string[]): Promise<number> {
  machine.clearLog();
  const env = { ...display.env, ...machine.env };
  await using _app = spawnDeno("main.ts", { args: [...args, ...KEEP_DRAWING], env });
  const sinceLoss = (): string[] => {
    const events = machine.log({ role: "app" }).map(({ event }) => event);
    return events.includes("lost") ? events.slice(events.indexOf("lost")) : [];
  };
  await waitFor("the loss", () => sinceLoss().length > 0);
  const lost = performance.now();
  // The frame that proves the new device has no pipeline, so it does not count.
  await waitFor("frames", () => {
    const events = sinceLoss();
    const drawing = events.includes("pipeline") ? events.slice(events.lastIndexOf("pipeline")) : [];
    return drawing.filter((event) => event === (args.length ? "submit" : "present")).length >= 2;
  });
  return performance.now() - lost;
}

let missed = false;
for (const [name, args] of Object.entries(MODES)) {
  using machine = await pretendMachine({ ...DISCRETE, loseAtSubmits: [LOST_SUBMIT] });
  const times: number[] = [];
  for (let run = 0; run < Number(values.runs); run++) {
    times.push(await timeRecovery(machine, args));
  }
  const typical = Math.round(median(times));
  const slowest = Math.round(Math.max(...times));
  missed ||= slowest > TARGET_MS;
  console.log(
    `${name.padEnd(9)} median ${typical} ms, slowest ${slowest} ms (target ${TARGET_MS})`,
  );
}
Deno.exitCode = missed ? 1 : 0;
