import type { BufferRange, DrawRecorder } from "../../../rhi/mod.ts";
import { type BindGroup, readable } from "../../gpu/bind_group.ts";
import { GrowingBuffer } from "../../gpu/growing_buffer.ts";
import { onceFor } from "../../gpu/once_for.ts";
import type { Scope } from "../../gpu/scope.ts";
import { MAX_WORKGROUPS } from "../../gpu/steps.ts";
import { UniformBuffer } from "../../gpu/uniform_buffer.ts";
import {
  HINT_SPACING,
  MAX_HINTS,
  PIECE,
  POOL_BINDINGS,
  POOLED_DRAW,
} from "../../shading/pooled_input.ts";
import { VISIBLE_SLOT } from "../../shading/vertex_input.ts";
import { BLOCK_SIZE, blocksFor } from "../batches.ts";
import type { Pool } from "./pool.ts";
import { ALLOWANCE, CHOICES } from "./structs.ts";

/** Indices are built for this many triangles, in 48 MiB, or for more if one shape has more. */
const USUAL_INDEXED = 2 ** 22;
/** What one dispatch can build. */
const MAX_INDEXED = MAX_WORKGROUPS * BLOCK_SIZE;
const TRIANGLE_BYTES = 12;
const MAX_ERROR_PIXELS = 1;

/** Entries in the order to draw them, and the rows that divide them into draws. */
export interface Candidates {
  readonly entries: GrowingBuffer;
  readonly rows: GrowingBuffer;
}

export interface CandidateCounts {
  readonly entries: number;
  readonly rows: number;
  /** Of the pooled entries alone. */
  readonly pieces: number;
  readonly triangles: number;
}

/**
 * What one view draws of some pooled entries. A piece is an entry that is in view, at one level of
 * detail. The GPU lists them, and builds an index buffer in which each batch is one range.
 */
export class PieceList {
  readonly choices: GrowingBuffer;
  readonly pieces: GrowingBuffer;
  readonly hints: GrowingBuffer;
  readonly draws: GrowingBuffer;
  readonly allowance: UniformBuffer;
  /** Group 0: a view's, with what a vertex shader needs to read the pool. */
  readonly groupFor: (viewGroup: BindGroup) => BindGroup;
  blockCount = 0;
  /** The most triangles that can get indices in this frame. */
  indexedTriangles = 0;

  constructor(
    readonly scope: Scope,
    readonly pool: Pool,
    readonly candidates: Candidates,
    readonly indices: GrowingBuffer,
  ) {
    this.choices = new GrowingBuffer(scope, "chosen levels", ["storage"]);
    this.pieces = new GrowingBuffer(scope, "pieces", ["storage"]);
    this.hints = new GrowingBuffer(scope, "hints to pieces", ["storage"]);
    this.draws = new GrowingBuffer(scope, "pooled draws", ["storage", "indirect", "vertex"]);
    this.allowance = new UniformBuffer(scope, "allowance", [ALLOWANCE]);
    this.groupFor = onceFor((viewGroup: BindGroup) =>
      viewGroup.extended((bindings) => {
        const add = (number: number, range: BufferRange): void => {
          bindings[number] = { ...readable(range), stages: ["vertex"] };
        };
        add(POOL_BINDINGS.geometry, pool.arena.buffer.whole);
        add(POOL_BINDINGS.pieces, this.pieces.whole);
        add(POOL_BINDINGS.hints, this.hints.whole);
      })
    );
  }

  reserve({ entries, rows, pieces, triangles }: CandidateCounts): void {
    const bindable = this.scope.device.limits.maxStorageBufferBindingSize / TRIANGLE_BYTES;
    const most = Math.min(Math.max(USUAL_INDEXED, this.pool.largestShape), MAX_INDEXED, bindable);
    this.blockCount = blocksFor(entries);
    this.choices.reserve(this.blockCount * CHOICES.bytes);
    this.pieces.reserve(pieces * PIECE.bytes);
    this.hints.reserve(hintBytes(Math.ceil(triangles / HINT_SPACING)), hintBytes(Infinity));
    this.draws.reserve(2 * rows * POOLED_DRAW.bytes);
    const mostBytes = Math.floor(most) * TRIANGLE_BYTES;
    this.indices.reserve(Math.min(triangles * TRIANGLE_BYTES, mostBytes), mostBytes);
    const room = Math.floor(this.indices.size / TRIANGLE_BYTES);
    this.indexedTriangles = Math.min(triangles, room);
    const { integers, floats } = this.allowance.parts[0];
    integers[ALLOWANCE.at.triangles] = room;
    floats[ALLOWANCE.at.error_pixels] = this.pool.usesLevels ? MAX_ERROR_PIXELS : 0;
    this.allowance.upload();
  }

  /** Draws a row's pieces. Its pipeline and groups must be bound. */
  draw(recorder: DrawRecorder, row: number): void {
    const draws = this.draws.handle;
    const indexed = 2 * row * POOLED_DRAW.bytes;
    const rest = indexed + POOLED_DRAW.bytes;
    recorder.setIndexBuffer(this.indices.handle, "uint32");
    recorder.setVertexBuffer(VISIBLE_SLOT, draws, indexed);
    recorder.drawIndexedIndirect(draws, indexed);
    recorder.setVertexBuffer(VISIBLE_SLOT, draws, rest);
    recorder.drawIndirect(draws, rest);
  }
}

/** The size of a `Hints` struct: a word for each hint, and one before and after them. */
function hintBytes(wanted: number): number {
  return 4 * (Math.min(wanted, MAX_HINTS) + 2);
}
