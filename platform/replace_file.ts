/** Writing a file so that a failure, such as a full disk, loses nothing and leaves nothing. */

type Content = string | Uint8Array;

/**
 * Creates or replaces a file. A link keeps pointing at it, it keeps its mode, and a read-only one
 * is refused. Wherever the folder allows, a reader finds the old content or the new, never a part.
 */
export function replaceFile(path: string, content: Content): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const existing = unlessMissing(() => Deno.statSync(path));
  // A pipe or a device holds nothing that could be lost.
  if (existing && !existing.isFile) return Deno.writeFileSync(path, bytes);
  if (existing) Deno.openSync(path, { write: true }).close();
  const hasOtherNames = existing
    ? (existing.nlink ?? 1) > 1
    : unlessMissing(() => Deno.lstatSync(path))?.isSymlink;
  if (hasOtherNames) return overwrite(path, bytes);
  try {
    swapIn(existing ? Deno.realPathSync(path) : path, bytes, existing?.mode ?? undefined);
  } catch (error) {
    // The file alone may be writable, or be mounted into a container.
    const { Busy, NotCapable, PermissionDenied } = Deno.errors;
    if (![Busy, NotCapable, PermissionDenied].some((type) => error instanceof type)) throw error;
    overwrite(path, bytes);
  }
}

/** What `look` gives, or undefined if it finds no file. */
export function unlessMissing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Writes a draft beside the file, and renames it once all of it is on the disk. */
function swapIn(path: string, bytes: Uint8Array, mode: number | undefined): void {
  const name = Deno.build.os === "windows" ? /[^\\/]*$/ : /[^/]*$/;
  const draft = path.replace(name, `.gantry-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    Deno.writeFileSync(draft, bytes, { createNew: true, mode });
    {
      using file = Deno.openSync(draft, { write: true });
      file.syncDataSync();
    }
    Deno.renameSync(draft, path);
  } catch (error) {
    unlessMissing(() => Deno.removeSync(draft));
    throw error;
  }
}

/** Writes in place, and puts back what was there if that fails. */
function overwrite(path: string, bytes: Uint8Array): void {
  const old = unlessMissing(() => Deno.readFileSync(path));
  try {
    Deno.writeFileSync(path, bytes);
  } catch (error) {
    if (old) Deno.writeFileSync(path, old);
    else unlessMissing(() => Deno.removeSync(Deno.realPathSync(path)));
    throw error;
  }
}
