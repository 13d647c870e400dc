/** The child's main loop. */

import { LIBC, loadLibc } from "../../ffi/libc.ts";
import { JOBS } from "./jobs.ts";
import { type Jobs, linesOf, type Message, MESSAGE_MARK } from "./protocol.ts";

/**
 * A worker that passes standard input on, and ends the process when that closes: the parent has
 * then died, and the main thread may be stuck in a driver.
 */
const LISTENER = `
  for await (const bytes of Deno.stdin.readable) postMessage(bytes.slice());
  Deno.kill(Deno.pid, "SIGKILL");
`;

/** The parent's questions. Its death, however it comes, ends this process even inside a driver. */
function input(): AsyncIterable<Uint8Array> {
  const libc = loadLibc();
  // On Linux the kernel can end the child with its parent, which saves starting a worker.
  if (libc?.prctl(LIBC.PR_SET_PDEATHSIG, BigInt(LIBC.SIGKILL)) === 0) return Deno.stdin.readable;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(LISTENER)}`, {
    type: "module",
  });
  return new ReadableStream({
    start: (queue) => void (worker.onmessage = ({ data }) => queue.enqueue(data)),
  });
}

/** Throws, before any driver is asked, if the parent died too early for {@link input} to notice. */
function send(message: Message): void {
  let bytes = new TextEncoder().encode(`\n${MESSAGE_MARK}${JSON.stringify(message)}\n`);
  while (bytes.length > 0) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
}

/** Answers the parent's questions until it ends this process. */
export async function serve(): Promise<never> {
  for await (const line of linesOf(input())) {
    const { job, question } = JSON.parse(line) as { job: keyof Jobs; question: never };
    send({}); // From here on, a silence is a driver's.
    await JOBS[job](question, (findings: object) => send({ findings }));
    send({ done: true });
  }
  Deno.exit();
}
