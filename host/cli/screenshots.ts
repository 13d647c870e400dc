/** Where `--screenshot` writes, and in what format. Import this module lazily, like `paths.ts`. */

import { replaceFile } from "../../platform/replace_file.ts";
import { printable } from "../../select/text.ts";
import type { App, FramePixels } from "../app/types.ts";
import { encodeJpeg } from "../jpeg.ts";
import { logToStderr } from "../log.ts";
import type { Command } from "./command.ts";
import { CommandError } from "./error.ts";
import { statOf, systemCause, userPath } from "./paths.ts";

/** A name without an extension, such as that of a pipe, gets PNG. */
const FORMATS: Readonly<Record<string, "png" | "jpeg">> = {
  "": "png",
  ".png": "png",
  ".jpg": "jpeg",
  ".jpeg": "jpeg",
};
/** Unlike `extname`, this finds one in ".jpg", which a script writes when its name is empty. */
const EXTENSION = /\.[^.\\/]*$/;
/** As in printf and ffmpeg: `%d`, or `%04d` for four digits. */
const NUMBER = /%(?:0?([1-9]\d?))?d(?=[^\\/]*$)/;

export class Screenshots {
  /** Whether the name is a pattern, which gets every frame and not only the last. */
  readonly isNumbered: boolean;
  readonly #path: string;
  readonly #format: "png" | "jpeg";
  #written = 0;

  /** Fails before any drawing if the first could not be saved, and changes no file. */
  constructor(typed: string, { model, look }: Command) {
    this.#path = userPath(typed);
    this.isNumbered = NUMBER.test(this.#path);
    const path = this.#pathOf(0);
    const modelPath = model && userPath(model);
    checkTarget(path, modelPath);
    this.#format = FORMATS[EXTENSION.exec(path)?.[0].toLowerCase() ?? ""];
    // A missing model is the more useful error, and loading it will report that.
    if (modelPath && !statOf(modelPath)) return;
    if (!this.#format) throw cannotWrite(path, "end its name with .png, .jpg or .jpeg", 2);
    if (this.#format === "jpeg" && look.background?.trim().toLowerCase() === "transparent") {
      throw cannotWrite(path, "JPEG has no transparency; end its name with .png", 2);
    }
  }

  async writeFrame(frame: FramePixels): Promise<void> {
    const encode = this.#format === "jpeg" ? encodeJpeg : (await import("../png.ts")).encodePng;
    write(this.#pathOf(frame.index), await encode(frame, frame.pixels));
    this.#written++;
  }

  /** Writes the last frame, unless each has been written, and says so. */
  async finish(app: App): Promise<void> {
    if (!this.isNumbered) write(this.#path, await app.screenshot({ format: this.#format }));
    const frames = `${this.#written} frame${this.#written === 1 ? "" : "s"} as `;
    logToStderr(printable(`Wrote ${this.isNumbered ? frames : ""}${this.#path}`));
  }

  #pathOf(index: number): string {
    return this.#path.replace(NUMBER, (_, digits = 0) => String(index).padStart(digits, "0"));
  }
}

function checkTarget(path: string, model: string | undefined): void {
  const existing = statOf(path);
  if (existing?.isDirectory) throw cannotWrite(path, "it is a folder; name a file inside it");
  if (existing && model && statOf(model) && Deno.realPathSync(path) === Deno.realPathSync(model)) {
    throw cannotWrite(path, "it is the model; name another file");
  }
  // Opening a pipe would wait for its reader, and closing it would end the reader.
  if (existing && !existing.isFile) return;
  try {
    Deno.openSync(path, { write: true, create: true }).close();
    if (!existing) Deno.removeSync(Deno.realPathSync(path));
  } catch (error) {
    throw cannotWrite(path, causeOf(error));
  }
}

function write(path: string, file: Uint8Array): void {
  try {
    replaceFile(path, file);
  } catch (error) {
    throw cannotWrite(path, causeOf(error));
  }
}

function causeOf(error: unknown): string {
  return error instanceof Deno.errors.NotFound
    ? "its folder does not exist; create it first"
    : `${systemCause(error)}; choose another with --screenshot`;
}

function cannotWrite(path: string, cause: string, status: 1 | 2 = 1): CommandError {
  return new CommandError(printable(`Cannot write the screenshot ${path}: ${cause}.`), status);
}
