import { main } from "./host/cli/mod.ts";

Deno.exit(await main(Deno.args));
