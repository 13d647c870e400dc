import { editClock, type EditLog } from "../../scene/edits.ts";
import type { Scope } from "../gpu/scope.ts";

/** How one kind of resource gets to the GPU. */
interface Uploader<Resource extends object, Copy, Edit> {
  readonly edits: EditLog<Resource, Edit>;
  /** Makes a copy of the resource as it is now. `outgrown` is the copy that it replaces. */
  upload(resource: Resource, scope: Scope, outgrown?: Copy): Copy;
  /** Applies edits, or copies everything if they are undefined. False if the copy is too small. */
  update(resource: Resource, copy: Copy, edits: readonly Edit[] | undefined): boolean;
}

interface Resident<Copy> {
  readonly scope: Scope;
  readonly copy: Copy;
  /** The time on the edit clock up to which the copy is current. */
  version: number;
}

/** The GPU's copies of resources: made on first use, and dropped with the last user. */
export class Residents<Resource extends object, Copy, Edit> {
  readonly #users = new Map<Resource, number>();
  readonly #residents = new Map<Resource, Resident<Copy>>();
  readonly #abandoned: Resource[] = [];
  #version = editClock();

  constructor(
    private readonly scope: Scope,
    private readonly uploader: Uploader<Resource, Copy, Edit>,
  ) {}

  acquire(resource: Resource): void {
    this.#users.set(resource, (this.#users.get(resource) ?? 0) + 1);
  }

  /** The copy stays until {@link dropUnused}, so that it can pass from one user to another. */
  release(resource: Resource): void {
    const users = this.#users.get(resource)! - 1;
    if (users > 0) return void this.#users.set(resource, users);
    this.#users.delete(resource);
    this.#abandoned.push(resource);
  }

  copyOf(resource: Resource): Copy {
    return (this.#residents.get(resource) ?? this.#upload(resource)).copy;
  }

  /** The copy, if there is one already. */
  peek(resource: Resource): Copy | undefined {
    return this.#residents.get(resource)?.copy;
  }

  evict(resource: Resource): void {
    this.#residents.get(resource)?.scope.dispose();
    this.#residents.delete(resource);
  }

  dropUnused(): void {
    for (const resource of this.#abandoned) if (!this.#users.has(resource)) this.evict(resource);
    this.#abandoned.length = 0;
  }

  /** Uploads what the program has edited since the last call. */
  applyEdits(): void {
    const { uploader } = this;
    const now = editClock();
    for (const resource of uploader.edits.editedAmong(this.#residents, this.#version)) {
      const resident = this.#residents.get(resource)!;
      const edits = uploader.edits.since(resource, resident.version);
      if (uploader.update(resource, resident.copy, edits)) resident.version = now;
      else {
        this.#upload(resource, resident.copy);
        resident.scope.dispose();
      }
    }
    this.#version = now;
  }

  #upload(resource: Resource, outgrown?: Copy): Resident<Copy> {
    const resident = this.scope.attempt((scope) => (
      { scope, copy: this.uploader.upload(resource, scope, outgrown), version: editClock() }
    ));
    this.#residents.set(resource, resident);
    return resident;
  }
}

/** From `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The same items in as few spans as possible, so that nothing is uploaded twice. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (end > start) merged.push({ start, end });
  }
  return merged;
}
