import { ChangeList, NO_SLOTS } from "./change_list.ts";
import type { SceneChanges } from "./snapshot.ts";

const NOTHING: SceneChanges = { moved: NO_SLOTS, reshaped: NO_SLOTS, reassigned: NO_SLOTS };
const EVERYTHING: SceneChanges = { moved: undefined, reshaped: undefined, reassigned: undefined };

/** Above this share, copying all transforms is faster than gathering those that changed. */
const MAX_LISTED_SHARE = 1 / 4;

let lastRevision = 0;

/** A scene's revisions, and which slots changed from one to another. */
export class ChangeLog {
  revision: number = ++lastRevision;
  readonly moved: ChangeList = new ChangeList(this.revision, MAX_LISTED_SHARE);
  readonly reshaped: ChangeList = new ChangeList(this.revision, MAX_LISTED_SHARE);
  readonly reassigned: ChangeList = new ChangeList(this.revision, 1);
  /** Whether a deferred pose changed since the latest revision. It is in none of the lists. */
  hasNewPoses = false;

  /** Whether no slot changed since the latest revision. */
  get isEmpty(): boolean {
    return this.moved.isEmpty && this.reshaped.isEmpty && this.reassigned.isEmpty &&
      !this.hasNewPoses;
  }

  grow(capacity: number): void {
    this.moved.grow(capacity);
    this.reshaped.grow(capacity);
    this.reassigned.grow(capacity);
  }

  /** Makes a new revision of the changes so far. */
  closeRevision(): void {
    this.revision = ++lastRevision;
    this.hasNewPoses = false;
    this.moved.close(this.revision);
    this.reshaped.close(this.revision);
    this.reassigned.close(this.revision);
  }

  /** What changed between revisions `earlier` and `later`. The later one had `slotCount` slots. */
  between(earlier: number, later: number, slotCount: number): SceneChanges {
    if (earlier === later) return NOTHING;
    if (!(earlier < later)) return EVERYTHING;
    return {
      moved: this.moved.since(earlier, slotCount),
      reshaped: this.reshaped.since(earlier, slotCount),
      reassigned: this.reassigned.since(earlier, slotCount),
    };
  }
}
