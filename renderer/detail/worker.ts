/**
 * A thread that simplifies meshes. Its program is put together from text, because a worker's own
 * file would be lost from a bundle.
 */

import library from "npm:meshoptimizer@1.3.0/simplifier" with { type: "text" };
import { type MeshLevels, simplify, type SimplifyJob } from "./simplify.ts";

const PROGRAM = `${library}
onmessage = async ({ data }) => {
  try {
    await MeshoptSimplifier.ready;
    const levels = (${simplify})(MeshoptSimplifier, data);
    postMessage({ levels }, levels.flat().map(({ indices }) => indices.buffer));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};`;

let programUrl: string | undefined;

export class SimplifyingWorker {
  readonly #worker: Worker;
  #job: PromiseWithResolvers<MeshLevels> | undefined;

  constructor() {
    programUrl ??= URL.createObjectURL(new Blob([PROGRAM], { type: "text/javascript" }));
    this.#worker = new Worker(programUrl, { type: "module", name: "levels of detail" });
    this.#worker.onmessage = ({ data: { levels, failure } }) => {
      if (levels) this.#job?.resolve(levels);
      else this.#job?.reject(new Error(failure));
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#job?.reject(new Error(event.message ?? "a worker could not start"));
    };
  }

  /** Does one job at a time, and takes its arrays. */
  run(job: SimplifyJob): Promise<MeshLevels> {
    const arrays = [job.positions, ...job.attributes.map(({ values }) => values), ...job.submeshes];
    this.#job = Promise.withResolvers();
    this.#worker.postMessage(job, arrays.map(({ buffer }) => buffer as ArrayBuffer));
    return this.#job.promise;
  }

  /** Rejects a job that is under way. */
  close(): void {
    this.#worker.terminate();
    this.#job?.reject(new Error("the worker was closed"));
  }
}
