// The one place that names the argument parser of the tools and benchmarks.
export { parseArgs } from "node:util";
