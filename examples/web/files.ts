/** Collects the files that are chosen or dropped, with the contents of folders, by their paths. */

import type { Chooser, DropEvent, Entry } from "./dom.ts";

export type Files = Map<string, Blob>;

export function chosenFiles(chooser: Chooser): Files {
  const files = [...chooser.files];
  // Otherwise choosing the same file again would be no change, and no event would come.
  chooser.value = "";
  return new Map(files.map((file) => [file.webkitRelativePath || file.name, file]));
}

export async function droppedFiles({ dataTransfer }: DropEvent): Promise<Files> {
  const files: Files = new Map();
  // The items can be read only until the event is over, so nothing is awaited before this.
  const items = [...dataTransfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await addEntry(files, entry);
    else if (file) files.set(file.name, file);
  }
  return files;
}

async function addEntry(files: Files, entry: Entry): Promise<void> {
  if (!entry.isDirectory) {
    files.set(entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject)));
    return;
  }
  const reader = entry.createReader();
  while (true) {
    // Each call gives only some of them.
    const some = await new Promise<Entry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject)
    );
    if (some.length === 0) return;
    for (const child of some) await addEntry(files, child);
  }
}
