/** Work that is ready to be recorded: everything that it binds has been made. */

import type { ComputePass, Encoder, RenderPass } from "../../rhi/mod.ts";

export type ComputeStep = (pass: ComputePass) => void;
export type DrawStep = (pass: RenderPass) => void;
export type EncoderStep = (encoder: Encoder) => void;
