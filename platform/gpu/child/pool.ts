/** Puts questions to child processes, and turns a crash or a silence into an answer. */

import type { GraphicsApi } from "../../../select/mod.ts";
import type { Environment } from "../../environment.ts";
import { API_RULES } from "../api_rules.ts";
import type { InstanceSetup } from "../types.ts";
import {
  type Findings,
  type Jobs,
  linesOf,
  type Message,
  MESSAGE_MARK,
  type Question,
} from "./protocol.ts";
import { type Process, spawnChild } from "./spawn.ts";

/** How a child died during a job. */
export interface Death {
  readonly code: "driver-crashed" | "driver-hung" | "device-failed";
  /** What the driver did, to follow "its driver". */
  readonly what: string;
}

/** All that a job found, and how it ended if it did not finish. */
export type Answer<Job extends keyof Jobs> = Findings<Job> & { readonly death?: Death };

/** No child could be started, which is no driver's fault. */
export class NoChildError extends Error {}

/** Starting Deno is not a driver's work, and on a busy machine it can be slow. */
const START_TIMEOUT_MS = 30_000;
const KEPT_ERROR_CHARACTERS = 4000;

class Child {
  /** The wgpu instance that it has created; it cannot have another. */
  instance?: string;
  readonly #process: Process;
  readonly #ended: Promise<string>;
  #onMessage?: (message: Message) => void;
  #errors = "";

  constructor(process: Process) {
    this.#process = process;
    const output = Promise.allSettled([this.#readMessages(), this.#readErrors()]);
    this.#ended = process.ended.then(async (how) => {
      // Its last output may still be in the pipes. The wait is limited, as a process that it
      // started may hold them open.
      await within(500, output);
      return how;
    });
  }

  async ask<Job extends keyof Jobs>(
    job: Job,
    question: Question<Job>,
    timeoutMs: number,
  ): Promise<Answer<Job>> {
    const findings: Findings<Job> = {};
    const { promise, resolve } = Promise.withResolvers<{ done?: true; ended?: string }>();
    let started = false;
    let timer = setTimeout(() => resolve({}), START_TIMEOUT_MS);
    this.#onMessage = (message) => {
      started = true;
      Object.assign(findings, message.findings);
      clearTimeout(timer);
      if (message.done) resolve({ done: true });
      else timer = setTimeout(() => resolve({}), timeoutMs);
    };
    this.#ended.then((ended) => resolve({ ended }));
    this.#process.write(`${JSON.stringify({ job, question })}\n`);

    const { done, ended } = await promise;
    this.#onMessage = undefined;
    clearTimeout(timer);
    if (done) return findings;
    if (!started) {
      throw new NoChildError(this.#errors.match(/^error: (.*)/m)?.[1] ?? ended ?? "no answer");
    }
    return { ...findings, death: this.#death(ended, timeoutMs) };
  }

  async stop(): Promise<void> {
    try {
      this.#process.kill();
    } catch {
      // It has already ended.
    }
    // A process stuck inside a kernel driver may outlive even this signal.
    await within(1000, this.#ended);
  }

  #death(ended: string | undefined, timeoutMs: number): Death {
    if (!ended) return { code: "driver-hung", what: `gave no answer for ${timeoutMs / 1000} s` };
    const panic = this.#errors.match(/panicked at .*\n(.*)/)?.[1];
    return panic
      ? { code: "device-failed", what: `made the runtime panic (${panic})` }
      : { code: "driver-crashed", what: `crashed (${ended})` };
  }

  async #readMessages(): Promise<void> {
    for await (const line of linesOf(this.#process.stdout)) {
      if (!line.startsWith(MESSAGE_MARK)) continue;
      this.#onMessage?.(JSON.parse(line.slice(MESSAGE_MARK.length)));
    }
  }

  async #readErrors(): Promise<void> {
    const decoder = new TextDecoder();
    for await (const bytes of this.#process.stderr) {
      const text = decoder.decode(bytes, { stream: true });
      this.#errors = (this.#errors + text).slice(-KEPT_ERROR_CHARACTERS);
    }
  }
}

async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, milliseconds);
  await Promise.race([work, promise]);
  clearTimeout(timer);
}

function apiOf(question: Question<keyof Jobs>): GraphicsApi {
  if ("candidate" in question) return question.candidate.api;
  return "api" in question ? question.api : "vulkan";
}

/**
 * On Windows, Deno has four threads per core for pipes, and each child's output holds two of them.
 * With none left over, a question would never be written.
 */
function mostChildren(): number {
  return Deno.build.os === "windows" ? 2 * navigator.hardwareConcurrency - 1 : Infinity;
}

/** Child processes, reused while they live. Disposal ends them all. */
export class ChildPool implements AsyncDisposable {
  readonly #timeoutMs: number;
  readonly #environment: Environment;
  readonly #all = new Set<Child>();
  readonly #stopping: Promise<void>[] = [];
  #idle: Child[] = [];
  #starting = 0;
  /** Resolved, and replaced, when a child falls idle or ends. */
  #change = Promise.withResolvers<void>();

  /** `environment` says how the children's variables differ from this process's. */
  constructor(timeoutMs: number, environment: Environment) {
    this.#timeoutMs = timeoutMs;
    this.#environment = environment;
  }

  /** Runs a job. `instance` is the wgpu instance that it needs, if it needs one. */
  async ask<Job extends keyof Jobs>(
    job: Job,
    question: Question<Job>,
    instance?: InstanceSetup,
  ): Promise<Answer<Job>> {
    const key = instance && JSON.stringify(instance);
    const child = await this.#childFor(key);
    child.instance ??= key;
    const { patience } = API_RULES[apiOf(question)];
    let answer: Answer<Job> | undefined;
    try {
      answer = await child.ask(job, question, this.#timeoutMs * patience);
      return answer;
    } finally {
      if (answer && !answer.death) this.#idle.push(child);
      else await this.#stop(child);
      this.#announceChange();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#idle = [];
    this.#stopping.push(...[...this.#all].map((child) => this.#stop(child)));
    await Promise.all(this.#stopping);
  }

  /** An idle child that can have this instance, or else a new one as soon as there is room for it. */
  async #childFor(instance: string | undefined): Promise<Child> {
    while (true) {
      const child = this.#take(instance) ?? this.#take(undefined);
      if (child) return child;
      if (this.#all.size + this.#starting < mostChildren()) return await this.#spawn();
      const unwanted = this.#idle.shift();
      await (unwanted ? this.#stop(unwanted) : this.#change.promise);
    }
  }

  #take(instance: string | undefined): Child | undefined {
    const position = this.#idle.findIndex((child) => child.instance === instance);
    return position < 0 ? undefined : this.#idle.splice(position, 1)[0];
  }

  async #spawn(): Promise<Child> {
    this.#starting++;
    try {
      const child = new Child(await spawnChild(this.#environment));
      this.#all.add(child);
      return child;
    } catch (error) {
      throw new NoChildError((error as Error).message);
    } finally {
      this.#starting--;
      this.#announceChange();
    }
  }

  async #stop(child: Child): Promise<void> {
    await child.stop();
    this.#all.delete(child);
    this.#announceChange();
  }

  #announceChange(): void {
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }
}
