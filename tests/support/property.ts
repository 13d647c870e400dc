import * as fc from "npm:fast-check@5.0.1";

// A fixed seed makes every failure repeatable.
fc.configureGlobal({ seed: 20261225 });

export { fc };
