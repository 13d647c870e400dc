/** A report as `--list-gpus` prints it, to be read in a terminal or pasted into a bug report. */

import type { AdapterReport, RejectionCode, SelectionReport } from "../../select/mod.ts";
import { needsCopy } from "../../select/presenting.ts";
import { gpuValueFor } from "../../select/request.ts";
import { formatMemory } from "../../select/text.ts";

const WHAT_TO_TRY: Readonly<Record<RejectionCode, string>> = {
  "cannot-present":
    "use --headless, a display that this GPU drives, or the other of X11 and Wayland",
  "limits": "update its driver; if the limit stays, this GPU is too small for the runtime",
  "features": "update its driver, or make the feature optional",
  "software-disabled": "drop --no-software, or name this adapter with --gpu",
  "device-failed": "close programs that fill its memory, then update or reinstall its driver",
  "driver-crashed":
    "update or reinstall its driver; if only the window is at fault, use --headless",
  "driver-hung":
    "restart, or reinstall its driver; if it is just slow, raise GANTRY_DRIVER_TIMEOUT_MS",
  "hidden": "install a conformant driver for this GPU, or unset the variable that hides it",
  "unreachable": "install Mesa's device-select layer, or choose the GPU in the system's settings",
};

const TRY_COPYING = "use --present copy, which draws on this GPU and copies frames to the window";

const EMPHASES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;
const HEADINGS = ["#", "Adapter", "Class", "API", "Fingerprint", "Verdict"];
const WRAP_COLUMNS = 100;
/** A longer name pushes its own row along, and not the whole table. */
const WIDEST_COLUMN = 60;
const LABEL_COLUMNS = 8;

type Paint = (emphasis: keyof typeof EMPHASES, text: string) => string;

/** The table, with terminal colours if `color` is true. */
export function formatGpuTable(report: SelectionReport, color: boolean): string {
  const paint: Paint = (emphasis, text) =>
    color ? `\x1b[${EMPHASES[emphasis]}m${text}\x1b[0m` : text;
  const rows = report.adapters.map((adapter) => [
    `${adapter.index === report.selected ? "*" : " "} ${adapter.index}`,
    adapter.name,
    adapter.class,
    adapter.api,
    adapter.fingerprint,
    verdictOf(adapter, report, paint),
  ]);
  const headings = HEADINGS.with(0, `  ${HEADINGS[0]}`);
  const widths = headings.map((heading, column) =>
    rows.reduce((width, row) => Math.max(width, row[column].length), heading.length)
  );
  const align = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(Math.min(widths[column], WIDEST_COLUMN)))
      .join("  ").trimEnd();
  const indent = " ".repeat(widths[0] + 2);

  const lines = rows.length > 0 ? [paint("bold", align(headings))] : [];
  report.adapters.forEach((adapter, position) => {
    lines.push(align(rows[position]));
    for (const [label, text, emphasis] of detailsOf(adapter, report)) {
      lines.push(labelled(indent, label, text, (label) => paint(emphasis, label)));
    }
    lines.push("");
  });

  const chosen = report.adapters.find(({ index }) => index === report.selected);
  const summary = [
    ["Mode", report.mode],
    ["Choice", chosen ? `${chosen.name} (--gpu ${gpuValueFor(chosen, report.adapters)})` : "none"],
    ["Reason", report.reason],
    ...report.notices.map((notice) => ["Note", notice]),
  ];
  const emphasis = !chosen ? "red" : report.software ? "yellow" : "bold";
  for (const [label, text] of summary) {
    lines.push(labelled("", label, text, (label) => paint(emphasis, label)));
  }
  return lines.join("\n");
}

function verdictOf(adapter: AdapterReport, report: SelectionReport, paint: Paint): string {
  if (adapter.index === report.selected) return paint("green", "selected");
  return adapter.rejections.length > 0 ? paint("red", "rejected") : "usable";
}

function* detailsOf(
  adapter: AdapterReport,
  report: SelectionReport,
): Generator<[label: string, text: string, emphasis: keyof typeof EMPHASES]> {
  const { maxTextureDimension2D: edge, maxStorageBuffersPerShaderStage: buffers } = adapter.limits;
  const known = (...parts: (string | false | null | undefined)[]): string =>
    parts.filter(Boolean).join(", ");
  const value = gpuValueFor(adapter, report.adapters);
  const card = known(
    adapter.memoryBytes !== null && `${formatMemory(adapter.memoryBytes)} of memory`,
    adapter.busId && `bus ${adapter.busId}`,
    value !== adapter.fingerprint && `shares its fingerprint, so choose it with --gpu ${value}`,
  );
  const limits = known(
    edge !== undefined && `textures to ${edge}`,
    buffers !== undefined && `${buffers} storage buffers per stage`,
    adapter.canPresent === true && "presents to the window",
  );
  yield ["driver", adapter.driver ?? "unknown", "dim"];
  if (card) yield ["card", card, "dim"];
  yield ["limits", limits || "unknown", "dim"];
  for (const { code, message } of adapter.rejections) {
    yield ["cause", `${code}: ${message}`, "red"];
    yield ["try", WHAT_TO_TRY[code], "yellow"];
  }
  if (needsCopy(adapter)) yield ["try", TRY_COPYING, "yellow"];
}

/** A label and its text, wrapped between words under itself. A flag stays with its value. */
function labelled(
  indent: string,
  label: string,
  text: string,
  paint: (label: string) => string,
): string {
  const margin = indent + " ".repeat(LABEL_COLUMNS);
  const lines: string[] = [];
  for (const word of text.split(/(?<!--gpu|--present) /)) {
    const last = lines.at(-1);
    if (last === undefined || margin.length + last.length + word.length >= WRAP_COLUMNS) {
      lines.push(word);
    } else lines[lines.length - 1] += ` ${word}`;
  }
  return indent + paint(label) + " ".repeat(LABEL_COLUMNS - label.length) +
    lines.join(`\n${margin}`);
}
