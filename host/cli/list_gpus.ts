/** `--list-gpus`: every adapter, its verdict, and the choice that a run would make. */

import { surveyGpus, type SurveyOptions } from "../../platform/gpu/list.ts";
import { logToStderr } from "../../platform/stderr.ts";
import {
  type AdapterFacts,
  parseSavedReport,
  selectAdapter,
  SelectionError,
  type SelectionReport,
} from "../../select/mod.ts";
import { MAX_REPORT_BYTES } from "../../select/saved_report.ts";
import { printable } from "../../select/text.ts";
import { print } from "./error.ts";
import { preferenceHint, resolveGpuPreference, saveGpuPreference } from "../gpu_preference.ts";
import { formatGpuTable } from "./gpu_table.ts";

/** The flags that bear on the list. `gpu` is the flag alone; the other sources are read here. */
interface ListGpusOptions extends SurveyOptions {
  /** Print the report as JSON. */
  readonly json?: boolean;
  /** The path of a saved report to decide on, instead of this machine. */
  readonly from?: string;
  /** Store the choice, as `--save-gpu` does. */
  readonly save?: boolean;
}

/** Prints the list and gives the exit status: 0; 1 if nothing can be chosen; 2 for a wrong call. */
export async function listGpus(options: ListGpusOptions = {}): Promise<number> {
  try {
    const preference = resolveGpuPreference(options.gpu);
    const config = { ...options, gpu: preference.gpu };
    const found = options.from === undefined
      ? await surveyGpus(config)
      : selectAdapter(await readSavedReport(options.from), config);
    const hint = preferenceHint(preference);
    const report: SelectionReport = {
      ...found,
      notices: [...found.notices, ...hint ? [hint] : []],
    };

    const color = Deno.stdout.isTerminal() && !Deno.noColor;
    try {
      print(options.json ? JSON.stringify(report, null, 2) : formatGpuTable(report, color));
    } finally {
      // A list that cannot be printed is no reason to drop the choice.
      const saved = options.save && report.selected !== null && saveGpuPreference(report);
      if (saved) logToStderr(saved);
    }
    if (report.selected === null) {
      // The JSON may be redirected, so the reason goes to stderr too. A table already shows it.
      const why = options.json
        ? [report.reason, ...report.notices]
        : ["No GPU can be chosen; the list gives the reason."];
      logToStderr(why.join("\n"));
      return 1;
    }
    return 0;
  } catch (error) {
    if (!(error instanceof SelectionError)) throw error;
    logToStderr(error.message);
    return error.isWrongCall ? 2 : 1;
  }
}

async function readSavedReport(path: string): Promise<AdapterFacts[]> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readLimited(path));
    return parseSavedReport(text);
  } catch (error) {
    const cause = error instanceof TypeError
      ? "it is not UTF-8 text; save it as UTF-8"
      : error instanceof Deno.errors.NotFound
      ? "there is no such file"
      : (error as Error).message.replace(/ \(os error.*/s, "");
    const message = printable(`Cannot read the report ${path}: ${cause}.`);
    throw new SelectionError("bad-report", `${message} Make one with --list-gpus --json.`);
  }
}

/** Reads no more than it has to, since the path may be a pipe that never ends. */
async function readLimited(path: string): Promise<Uint8Array> {
  using file = await Deno.open(path);
  const bytes = new Uint8Array(MAX_REPORT_BYTES + 1);
  let size = 0;
  while (size < bytes.length) {
    const count = await file.read(bytes.subarray(size));
    if (count === null) return bytes.subarray(0, size);
    size += count;
  }
  throw new Error("it is larger than 1 MB");
}
