/**
 * Where the survey's child process starts. The child runs whichever file holds this code: this
 * module in a checkout or a compiled binary, and the whole program in a bundle. There it takes over
 * before the program's own code runs, provided that a static import leads here.
 */

/** The argument that makes a process the child. */
export const CHILD_FLAG = "--gantry-survey-child";

/** The file that the child must run. */
export const CHILD_URL: string = import.meta.url;

if (globalThis.Deno?.args.includes(CHILD_FLAG)) await (await import("./serve.ts")).serve();
