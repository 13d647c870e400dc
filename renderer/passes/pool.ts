/** Turns pooled entries into a view's draws: culls them, chooses their levels and builds their indices. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, uniform, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { constants } from "../gpu/struct.ts";
import { PIECE_DECLARATIONS, POOLED_DRAW } from "../shading/pooled_input.ts";
import piecesCode from "../shading/wgsl/pieces.wgsl" with { type: "text" };
import { BLOCK_SIZE } from "../world/batches.ts";
import type { PieceList } from "../world/pool/piece_list.ts";
import { ALLOWANCE, CHOICES, SHAPE } from "../world/pool/structs.ts";
import { BOXES_WGSL, dispatchEach, NO_OCCLUSION, occludingPipeline } from "./culling_code.ts";
import buildCode from "./pool_build.wgsl" with { type: "text" };
import chooseCode from "./pool_choose.wgsl" with { type: "text" };
import emitCode from "./pool_emit.wgsl" with { type: "text" };

const SHARED = BOXES_WGSL + SHAPE.wgsl + CHOICES.wgsl + ALLOWANCE.wgsl +
  constants({ NOT_DRAWN: 0xffffffff });

const choose = occludingPipeline("choose levels", SHARED + chooseCode, "choose");
const count = computePipeline("choose levels", SHARED + chooseCode + NO_OCCLUSION, "count");
const emit = computePipeline(
  "list pieces",
  SHARED + PIECE_DECLARATIONS + POOLED_DRAW.wgsl + emitCode,
);
const build = computePipeline(
  "build indices",
  constants({ BLOCK_SIZE }) + PIECE_DECLARATIONS + piecesCode + buildCode,
);

const groupsOf = onceFor((list: PieceList) => ({
  choices: new BindGroup(list.scope, "choose levels", ["compute"], () => [
    readable(list.candidates.entries.whole),
    readable(list.candidates.rows.whole),
    readable(list.pool.shapes.buffer.whole),
    writable(list.choices.whole),
    uniform(list.allowance.parts[0].range),
  ]),
  pieces: new BindGroup(list.scope, "list pieces", ["compute"], () => [
    writable(list.pieces.whole),
    writable(list.hints.whole),
    writable(list.draws.whole),
  ]),
  indices: new BindGroup(list.scope, "build indices", ["compute"], () => [
    readable(list.pool.arena.buffer.whole),
    readable(list.pieces.whole),
    readable(list.hints.whole),
    writable(list.indices.whole),
  ]),
}));

/** `occlusion` is empty, or has the group of a phase. */
export function listPieces(
  { scope, commands }: Frame,
  view: Pick<DrawnView, "group">,
  list: PieceList,
  occlusion: readonly BindGroup[],
): void {
  const { choices, pieces, indices } = groupsOf(list);
  const shared = [view.group, choices];
  const buildCount = Math.max(1, Math.ceil(list.indexedTriangles / BLOCK_SIZE));
  commands.compute(dispatchEach(scope, [
    [choose, [...shared, ...occlusion], list.blockCount],
    [count, shared, 1],
    [emit, [...shared, pieces], list.blockCount],
    [build, [indices], buildCount],
  ]));
}
