/** A thread that simplifies meshes. */

import library from "npm:meshoptimizer@1.3.0/simplifier" with { type: "text" };
import { TextWorker } from "../../scene/text_worker.ts";
import { type MeshLevels, simplify, type SimplifyJob } from "./simplify.ts";

const PROGRAM = `${library}
async function work(job) {
  await MeshoptSimplifier.ready;
  const result = (${simplify})(MeshoptSimplifier, job);
  return { result, transfer: result.flat().map(({ indices }) => indices.buffer) };
}`;

export class SimplifyingWorker {
  readonly #worker = new TextWorker<SimplifyJob, MeshLevels>("levels of detail", PROGRAM);

  /** Takes the job's arrays. */
  run(job: SimplifyJob): Promise<MeshLevels> {
    const arrays = [job.positions, ...job.attributes.map(({ values }) => values), ...job.submeshes];
    return this.#worker.run(job, arrays);
  }

  /** Rejects a job that is under way. */
  close(): void {
    this.#worker.close();
  }
}
