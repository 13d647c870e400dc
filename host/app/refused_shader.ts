import type { ShaderRefusedError } from "../../rhi/shader_refused.ts";

/** A compiler may print pages of warnings before its error. */
const MAX_QUOTE_LENGTH = 300;

/** Why an adapter is rejected after it refused one of the renderer's shaders. */
export async function causeOfRefusal(error: ShaderRefusedError): Promise<string> {
  const said = await error.compilerMessage;
  const quote = (said.match(/error X\d+:.*/)?.[0] ?? said).replace(/\s+/g, " ").trim();
  const cause = `its shader compiler refused the built-in ${error.pipeline}`;
  return quote ? `${cause} (${quote.slice(0, MAX_QUOTE_LENGTH)})` : cause;
}
