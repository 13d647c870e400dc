/**
 * Draws the results of `deno task bench --json FILE` as an SVG chart:
 * `deno run bench/scenes/chart.ts < FILE > docs/images/performance.svg`.
 *
 * @module
 */
import type { CaseName, ContenderName } from "./plan.ts";
import { figure, type Report } from "./results.ts";

const PANELS: readonly [CaseName, string][] = [
  ["city", "objects of a city, from the street"],
  ["dense", "dense meshes"],
  ["walled", "objects, all but one behind a wall"],
  ["parts", "parts, each with its own mesh"],
  ["glass", "blended objects, which only Gantry sorts"],
  ["cubes", "cubes"],
];
const BARS: readonly [ContenderName, string][] = [
  ["gantry", "Gantry, plain objects"],
  ["three-tuned", "three.js, tuned"],
  ["playcanvas-tuned", "PlayCanvas, tuned"],
];
const WIDTH = 760;
const MARGIN = 16;
const LABELS = 170;
const LONGEST_BAR = 490;
const ROW = 22;
const BAR = 17;
const PANEL_HEIGHT = (BARS.length + 1.5) * ROW;

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y + 13}" ${attributes}>${escaped}</text>`;
}

function panel({ results }: Report, name: CaseName, title: string, top: number): string[] {
  const bars = BARS.flatMap(([contender, label]) => {
    const result = results.find((found) => found.case === name && found.contender === contender);
    if (!result?.steady || result.fault) return [];
    const color = contender === "gantry" ? "#b8860b" : "#8b99ab";
    return [{ wall: result.steady.wall, count: result.count, label, color }];
  });
  if (bars.length === 0) throw new Error(`Cannot draw the chart: the results lack "${name}"`);
  const scale = LONGEST_BAR / Math.max(...bars.map(({ wall }) => wall));
  return [
    text(MARGIN, top, `${bars[0].count.toLocaleString("en")} ${title}`, `font-weight="bold"`),
    ...bars.flatMap(({ label, color, wall }, row) => {
      const y = top + (row + 1) * ROW;
      const width = Math.round(wall * scale);
      return [
        text(MARGIN, y, label),
        `<rect x="${LABELS}" y="${y}" width="${width}" height="${BAR}" fill="${color}"/>`,
        text(LABELS + width + 8, y, `${figure(wall)} ms`),
      ];
    }),
  ];
}

const report: Report = await new Response(Deno.stdin.readable).json();
const foot = MARGIN + PANELS.length * PANEL_HEIGHT;
const height = foot + ROW + MARGIN;
const machine = `${report.adapter}, ${report.width}x${report.height}`;
console.log([
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" ` +
  `font-family="sans-serif" font-size="13" fill="#1f2328">`,
  `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
  ...PANELS.flatMap(([name, title], at) => panel(report, name, title, MARGIN + at * PANEL_HEIGHT)),
  text(MARGIN, foot, `Wall time for a frame; each scene has its own scale. ${machine}.`),
  "</svg>",
].join("\n"));
