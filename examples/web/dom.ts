/** The page's elements. A project of your own has the DOM's types for these; see docs/browser.md. */

import type { CanvasElement } from "@gantry/gantry/web";

export interface Chooser extends EventTarget {
  readonly files: Iterable<File & { readonly webkitRelativePath: string }>;
  value: string;
  click(): void;
}

/** A dropped file or folder. */
export interface Entry {
  readonly isDirectory: boolean;
  readonly fullPath: string;
  file(resolve: (file: File) => void, reject: (error: Error) => void): void;
  createReader(): {
    readEntries(resolve: (entries: Entry[]) => void, reject: (error: Error) => void): void;
  };
}

export interface DropEvent extends Event {
  readonly dataTransfer: {
    readonly items: Iterable<{ getAsFile(): File | null; webkitGetAsEntry(): Entry | null }>;
  };
}

export interface KeyEvent extends Event {
  readonly key: string;
}

interface Page {
  readonly document: {
    title: string;
    readonly body: EventTarget;
    getElementById(id: "view"): CanvasElement;
    getElementById(id: "file" | "folder"): Chooser;
    getElementById(id: "mode"): EventTarget & { value: string; disabled: boolean };
    getElementById(id: string): EventTarget & { textContent: string; className: string };
  };
  readonly history: { replaceState(state: null, unused: "", url: string): void };
  readonly KeyboardEvent: new (type: string, like: KeyEvent) => KeyEvent;
}

export const { document, history, KeyboardEvent } = globalThis as unknown as Page;
