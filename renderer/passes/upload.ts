/** Brings a large world's records and entries up to date, in proportion to what changed. */

import { BASIS_LENGTH, PAGE_BITS, POSITION_LENGTH } from "../../scene/snapshot.ts";
import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { dispatch } from "../gpu/steps.ts";
import { constants, struct } from "../gpu/struct.ts";
import { OBJECT } from "../shading/structs.ts";
import { ENTRY } from "../world/batches.ts";
import type { Outdated, World } from "../world/world.ts";
import code from "./upload.wgsl" with { type: "text" };
import { AXIS_STRIDE, wordsOf } from "./write_records.ts";

/** Offsets are in words of the upload's body. */
const SECTION = struct("Section", {
  count: "u32",
  /** Where the destinations are listed, or DENSE when item i goes to i. */
  destinations: "u32",
  values: "u32",
});

const DENSE = 0xffffffff;
const WORKGROUP_SIZE = 256;
/** Each f64 takes two. */
const POSITION_WORDS = 2 * POSITION_LENGTH;

const pipelineFor = computePipeline(
  "upload",
  SECTION.wgsl + constants({
    DENSE,
    WORKGROUP_SIZE,
    AXIS_STRIDE,
    POSITION_WORDS,
    BASIS_WORDS: BASIS_LENGTH,
    OBJECT_WORDS: OBJECT.words,
    ENTRY_WORDS: ENTRY.words,
    LOW_AT: OBJECT.at.x_low,
    HIGH_AT: OBJECT.at.high,
    NORMAL_SCALE_AT: OBJECT.at.normal_scale,
  }) + code,
);

/** An array of which the GPU has a copy, and what that copy lacks. */
interface Column {
  /** The array, in pages of 2 ** `pageBits` items. */
  readonly pages: readonly Uint32Array[];
  readonly pageBits: number;
  /** Of one item. */
  readonly words: number;
  readonly count: number;
  /** The items that changed, or undefined for all. */
  readonly changed: Uint32Array | undefined;
}

interface Staging {
  readonly buffer: GrowingBuffer;
  readonly group: BindGroup;
  words: Uint32Array;
}

const stagingOf = onceFor(({ scope, records, table }: World): Staging => {
  const buffer = new GrowingBuffer(scope, "changed objects", ["storage"]);
  const group = new BindGroup(scope, "upload", ["compute"], () => [
    readable(buffer.whole),
    writable(records.binding("objects")),
    writable(table.entries.whole),
  ]);
  return { buffer, group, words: new Uint32Array(1024) };
});

export function upload({ commands }: Frame, world: World): void {
  if (!world.outdated) return;
  const columns = columnsOf(world, world.outdated);
  const longest = Math.max(...columns.map(staleCount));
  if (longest === 0) return;
  const staging = stagingOf(world);
  pack(staging, columns);
  const groups = [staging.group];
  const across = Math.ceil(longest / WORKGROUP_SIZE);
  commands.compute(dispatch(pipelineFor(world.scope, groups), groups, across, columns.length));
}

function columnsOf({ scene, batches }: World, { moved, reshaped, entries }: Outdated): Column[] {
  const slots = { pageBits: PAGE_BITS, count: scene.slotCount };
  const positions = scene.pages.map((page) => wordsOf(page.positions));
  const bases = scene.pages.map((page) => wordsOf(page.bases));
  const unpaged = { pageBits: 30, pages: [batches.entries], count: batches.entryCount };
  return [
    { ...slots, pages: positions, words: POSITION_WORDS, changed: moved },
    { ...slots, pages: bases, words: BASIS_LENGTH, changed: reshaped },
    { ...unpaged, words: ENTRY.words, changed: entries },
  ];
}

function staleCount({ changed, count }: Column): number {
  return changed?.length ?? count;
}

/** Scattered items are gathered into one write; a mostly stale column goes as it is, uncopied. */
function pack(staging: Staging, columns: readonly Column[]): void {
  const headerWords = columns.length * SECTION.words;
  let gatheredWords = 0;
  let denseWords = 0;
  for (const { changed, count, words } of columns) {
    if (changed) gatheredWords += changed.length * (words + 1);
    else denseWords += count * words;
  }
  const stagedWords = headerWords + gatheredWords;
  if (stagedWords > staging.words.length) staging.words = new Uint32Array(2 * stagedWords);
  staging.buffer.reserve((stagedWords + denseWords) * 4);

  const body = staging.words.subarray(headerWords);
  let gathered = 0;
  let dense = gatheredWords;
  columns.forEach((column, index) => {
    const { changed, count, words } = column;
    const section = staging.words.subarray(index * SECTION.words);
    section[SECTION.at.count] = staleCount(column);
    section[SECTION.at.destinations] = changed ? gathered : DENSE;
    section[SECTION.at.values] = changed ? gathered + changed.length : dense;
    if (changed) gathered = gather(column, changed, body, gathered);
    else {
      writeWhole(column, staging.buffer, headerWords + dense);
      dense += count * words;
    }
  });
  staging.buffer.write(staging.words.subarray(0, stagedWords));
}

function writeWhole(
  { pages, pageBits, words, count }: Column,
  to: GrowingBuffer,
  at: number,
): void {
  pages.forEach((page, index) => {
    const before = (index << pageBits) * words;
    to.write(page.subarray(0, Math.max(0, count * words - before)), (at + before) * 4);
  });
}

/** Writes the list of items and then their words to `out`, and returns where they end. */
function gather(column: Column, items: Uint32Array, out: Uint32Array, start: number): number {
  const { pages, pageBits, words } = column;
  const mask = (1 << pageBits) - 1;
  out.set(items, start);
  let to = start + items.length;
  for (let i = 0; i < items.length; i++) {
    const page = pages[items[i] >>> pageBits];
    const from = (items[i] & mask) * words;
    for (let word = 0; word < words; word++) out[to++] = page[from + word];
  }
  return to;
}
