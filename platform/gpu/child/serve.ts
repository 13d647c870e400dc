/** The child's main loop. */

import { JOBS } from "./jobs.ts";
import { type Jobs, type Message, MESSAGE_MARK } from "./protocol.ts";

/**
 * A second thread reads the questions. When the parent dies, however it dies, the input ends, and
 * this thread can end the process even while a driver has the main one stuck.
 */
const LISTENER = `
  let pending = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + text).split("\\n");
    pending = lines.pop();
    for (const line of lines) postMessage(JSON.parse(line));
  }
  Deno.kill(Deno.pid, "SIGKILL");
`;

function send(message: Message): void {
  console.log("\n%s", MESSAGE_MARK + JSON.stringify(message));
}

/** Answers the parent's questions until it ends this process. */
export function serve(): Promise<never> {
  const url = `data:text/javascript,${encodeURIComponent(LISTENER)}`;
  new Worker(url, { type: "module" }).onmessage = async ({ data }) => {
    const { job, question } = data as { job: keyof Jobs; question: never };
    send({}); // From here on, a silence is a driver's.
    await JOBS[job](question, (findings: object) => send({ findings }));
    send({ done: true });
  };
  return new Promise(() => {});
}
