import config from "../deno.json" with { type: "json" };

/** Gantry's version. It is part of the module graph, so a bundle or a binary knows it too. */
export const VERSION: string = config.version;
