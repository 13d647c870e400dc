import { RhiError } from "./errors.ts";

/** The system's own compiler refused a shader that is valid WGSL, so another adapter may take it. */
export class ShaderRefusedError extends RhiError {
  /** `compilerMessage` is a promise because Deno reports the message later. It never rejects. */
  constructor(readonly pipeline: string, readonly compilerMessage: Promise<string>) {
    super(
      "backend-error",
      `Cannot create ${pipeline}: its WGSL is valid, but this adapter's shader compiler refuses ` +
        "it; simplify the shader, or choose the card's entry for another API",
    );
  }
}
