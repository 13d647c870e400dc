/**
 * Takes turns at the environment, which all of a process's workers share.
 *
 * Workers have no memory in common unless the program hands them some, so the lock is kept in the
 * environment itself. A thread sets a variable of its own, its claim, and holds the lock if it then
 * sees no other. The claim also records what the holder has changed, so that the other threads can
 * read the true values without waiting.
 */

import { sleep } from "./sleep.ts";

/** Values for variables; null unsets one. */
export type Environment = Readonly<Record<string, string | null>>;

/** No driver takes this long to answer, so the holder is a worker that was terminated. */
const ABANDONED_AFTER_MS = 10_000;
const MAX_PAUSE_MS = 4;
const THREAD = Math.random().toFixed(15).slice(2);

/** A child process inherits its parent's claim, and must not wait for it. */
const claimPrefix = (): string => `GANTRY_ENVIRONMENT_${Deno.pid}_`;
const ownClaim = (): string => claimPrefix() + THREAD;

/** Waits until no other thread is changing the environment, and keeps the others out. */
export function lock(): void {
  const firstSeenMs = new Map<string, number>();
  while (true) {
    const claims = otherClaims(Deno.env.toObject());
    if (claims.length === 0) {
      recordOriginals({});
      if (otherClaims(Deno.env.toObject()).length === 0) return;
      unlock();
      firstSeenMs.clear();
    }
    for (const [claim, originals] of claims) {
      if (!firstSeenMs.has(claim)) firstSeenMs.set(claim, performance.now());
      if (performance.now() - firstSeenMs.get(claim)! < ABANDONED_AFTER_MS) continue;
      assign({ ...originals, [claim]: null });
    }
    // Two threads that claim at once both back off. A random pause keeps them from colliding again.
    sleep(Math.random() * MAX_PAUSE_MS);
  }
}

/** Lets other threads in. Put every variable back first. */
export function unlock(): void {
  Deno.env.delete(ownClaim());
}

/** Tells other threads what variables held before this one changes them. Needs the lock. */
export function recordOriginals(originals: Environment): void {
  Deno.env.set(ownClaim(), JSON.stringify(originals));
}

/** Sets and unsets variables. */
export function assign(environment: Environment): void {
  for (const [name, value] of Object.entries(environment)) {
    if (value === null) Deno.env.delete(name);
    else Deno.env.set(name, value);
  }
}

/** Every variable, without the changes that another thread has made for the moment. */
export function currentEnvironment(): Environment {
  const all = Deno.env.toObject();
  return Object.assign(all, ...otherClaims(all).map(([, originals]) => originals));
}

function otherClaims(all: Record<string, string>): [claim: string, originals: Environment][] {
  const prefix = claimPrefix();
  return Object.keys(all)
    .filter((name) => name.startsWith(prefix) && name !== ownClaim())
    .map((name) => [name, JSON.parse(all[name])]);
}
