/**
 * Draws the results of `deno task bench --json FILE` as an SVG chart:
 * `deno run bench/scenes/chart.ts < FILE > docs/images/performance.svg`.
 *
 * @module
 */
import type { CaseName, ContenderName } from "./plan.ts";
import { figure, type Report } from "./results.ts";

const PANELS: readonly [CaseName, string][] = [
  ["cubes", "still objects, orbiting camera"],
  ["cubes-moving", "objects, all moving"],
];
const BARS: readonly [ContenderName, string][] = [
  ["gantry", "Gantry, plain objects"],
  ["three-tuned", "three.js, instanced"],
  ["babylon-tuned", "Babylon.js, instanced"],
  ["playcanvas-tuned", "PlayCanvas, instanced"],
  ["floor", "Hand-written WebGPU"],
];
const WIDTH = 760, MARGIN = 16, LABELS = 170, LONGEST_BAR = 450, ROW = 26, BAR = 18;
const PANEL_HEIGHT = (BARS.length + 1.5) * ROW;

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y + 14}" ${attributes}>${escaped}</text>`;
}

function panel({ results }: Report, name: CaseName, title: string, top: number): string[] {
  const bars = BARS.flatMap(([contender, label]) => {
    const result = results.find((found) => found.case === name && found.contender === contender);
    if (!result?.steady || result.fault) return [];
    const color = contender === "gantry" ? "#b8860b" : "#52657d";
    return [{ ...result.steady, count: result.count, label, color }];
  });
  if (bars.length === 0) throw new Error(`Cannot draw the chart: the results lack "${name}"`);
  const scale = LONGEST_BAR / Math.max(...bars.flatMap((bar) => [bar.wall, bar.cpuMedian]));
  return [
    text(MARGIN, top, `${bars[0].count.toLocaleString("en")} ${title}`, `font-weight="bold"`),
    ...bars.flatMap(({ label, color, cpuMedian, wall }, row) => {
      const y = top + (row + 1) * ROW, end = Math.round(LABELS + Math.max(wall, cpuMedian) * scale);
      const bar = (milliseconds: number, opacity: number): string =>
        `<rect x="${LABELS}" y="${y}" width="${(milliseconds * scale).toFixed(1)}" ` +
        `height="${BAR}" fill="${color}" fill-opacity="${opacity}"/>`;
      const figures = text(end + 8, y, `${figure(cpuMedian)} / ${figure(wall)} ms`);
      return [text(MARGIN, y, label), bar(wall, 0.3), bar(cpuMedian, 1), figures];
    }),
  ];
}

const report: Report = await new Response(Deno.stdin.readable).json();
const foot = MARGIN + PANELS.length * PANEL_HEIGHT, height = foot + 2 * ROW;
console.log([
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" ` +
  `font-family="sans-serif" font-size="13" fill="#1f2328">`,
  `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
  ...PANELS.flatMap(([name, title], at) => panel(report, name, title, MARGIN + at * PANEL_HEIGHT)),
  text(MARGIN, foot, "Median per frame. Dark: CPU time. Light: wall time, with the GPU's work."),
  text(MARGIN, foot + BAR, `${report.adapter}, ${report.width}x${report.height}`),
  "</svg>",
].join("\n"));
