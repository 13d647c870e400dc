/** Fills a draw list's indirect draws with the entries that its view can see. */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { constants } from "../gpu/struct.ts";
import { OBJECT, VIEW, VISIBLE } from "../shading/structs.ts";
import f64 from "../shading/wgsl/f64.wgsl" with { type: "text" };
import { BATCH } from "../world/batch_table.ts";
import { ENTRY, VACANT } from "../world/batches.ts";
import { BLOCK, BLOCK_SIZE, DRAW, type DrawList } from "../world/draw_list.ts";
import cullCode from "./cull.wgsl" with { type: "text" };

const CODE = [VIEW, OBJECT, ENTRY, BATCH, BLOCK, VISIBLE, DRAW].map(({ wgsl }) => wgsl).join("") +
  constants({ BLOCK_SIZE, VACANT }) + f64 + cullCode;

const STAGES = ["mark", "count", "emit"].map((entry) => computePipeline("cull", CODE, entry));

const groupOf = onceFor((list: DrawList) =>
  new BindGroup(list.scope, "cull", ["compute"], () => [
    readable(list.world.table.entries.whole),
    readable(list.world.table.rows.whole),
    writable(list.blocks.whole),
    writable(list.visible.whole),
    writable(list.draws.whole),
  ])
);

export function cull({ scope, commands }: Frame, view: Pick<ViewState, "list" | "group">): void {
  const { list } = view;
  if (!list.world.isCulledOnGpu) return;
  const groups = [view.group, groupOf(list)];
  const [mark, count, emit] = STAGES.map((pipelineFor) => pipelineFor(scope, groups));
  const handles = groups.map(({ handle }) => handle);
  commands.compute((pass) => {
    pass.setPipeline(mark);
    handles.forEach((handle, index) => pass.setBindGroup(index, handle));
    pass.dispatch(list.blockCount);
    pass.setPipeline(count);
    pass.dispatch(1);
    pass.setPipeline(emit);
    pass.dispatch(list.blockCount);
  });
}
