/** Workers whose programs are put together from text, because a file would be lost from a bundle. */

/** Does the jobs one at a time, so that the answers come in order. */
const SERVER = `
let previous;
onmessage = ({ data }) => {
  previous = Promise.resolve(previous)
    .then(() => work(data))
    .then(({ result, transfer }) => postMessage({ result }, transfer))
    .catch((error) => postMessage({ failure: String(error) }));
};`;

const urls = new Map<string, string>();

export class TextWorker<Job, Result> {
  readonly #worker: Worker;
  readonly #unanswered: { resolve(result: Result): void; reject(error: Error): void }[] = [];

  /**
   * @param program A module that declares `async function work(job)`. That returns `result`, and
   * `transfer`, the buffers in it that are handed over and not copied.
   */
  constructor(name: string, program: string) {
    const url = urls.get(program) ??
      URL.createObjectURL(new Blob([program, SERVER], { type: "text/javascript" }));
    urls.set(program, url);
    this.#worker = new Worker(url, { type: "module", name });
    this.#worker.onmessage = ({ data: { result, failure } }) => {
      const job = this.#unanswered.shift();
      if (failure === undefined) job?.resolve(result);
      else job?.reject(new Error(failure));
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#rejectAll(event.message ?? "a worker could not start");
    };
  }

  /** Queues a job. The worker takes the buffers of `arrays`, which become empty here. */
  run(job: Job, arrays: readonly ArrayBufferView[]): Promise<Result> {
    this.#worker.postMessage(job, arrays.map(({ buffer }) => buffer as ArrayBuffer));
    return new Promise((resolve, reject) => this.#unanswered.push({ resolve, reject }));
  }

  /** Rejects the jobs that are not done. */
  close(): void {
    this.#worker.terminate();
    this.#rejectAll("the worker was closed");
  }

  #rejectAll(cause: string): void {
    for (const job of this.#unanswered.splice(0)) job.reject(new Error(cause));
  }
}
