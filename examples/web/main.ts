/** Gantry's viewer on a canvas, with the GPU that draws it and why. */

import { blobLoaders, Viewer } from "@gantry/gantry/viewer";
import { type App, openApp } from "@gantry/gantry/web";
import { document, type DropEvent, history, KeyboardEvent, type KeyEvent } from "./dom.ts";
import { chosenFiles, droppedFiles, type Files } from "./files.ts";
import { spheres } from "./spheres.ts";

interface Running {
  readonly app: App;
  readonly viewer: Viewer;
}

const canvas = document.getElementById("view");
const mode = document.getElementById("mode");

/** Names and messages come from files and drivers, so they are set as text and never as HTML. */
function write(id: string, text: string, className = ""): void {
  Object.assign(document.getElementById(id), { textContent: text, className });
}

function showError({ message }: Error): void {
  write("status", message, "error");
}

function showSelection({ gpu: { selection } }: App): void {
  write("adapter", `GPU: ${selection.adapters[selection.selected!].name}`);
  mode.value = selection.mode;
  write("reason", [selection.reason, ...selection.notices].join("\n"));
}

/** Opens a GPU, and goes on with what was shown before, from the same point of view. */
async function start(gpu: string, before?: Running): Promise<Running> {
  await before?.app.close();
  const app = await openApp({ canvas, gpu, log: () => {} });
  const viewer = new Viewer(app, {
    environment: before?.viewer.environment,
    background: before?.viewer.background ?? "auto",
    ambientOcclusion: !app.gpu.selection.software,
    buttons: "always",
    onMessage: (message, kind) => write("status", message, kind),
    onTitle: (title) => document.title = title,
  });
  viewer.show(before?.viewer.stage ?? spheres());
  if (before) {
    const { position, rotation, projection, debugView, exposure } = before.app.camera;
    Object.assign(app.camera, { position, rotation, projection, debugView, exposure });
    app.controls.target = before.app.controls.target;
  }
  showSelection(app);
  app.on("device", () => showSelection(app));
  write("status", before ? app.gpu.selection.reason : "Open a model of your own.");
  viewer.run().catch(showError);
  canvas.focus();
  return { app, viewer };
}

const asked = new URLSearchParams(location.search).get("gpu") ?? "auto";
let last: Running | undefined;
/** Undefined while no GPU can be had, in which case the status says why. */
let running = restart(asked);

async function restart(gpu: string): Promise<Running | undefined> {
  mode.disabled = true;
  last?.viewer.close();
  try {
    return last = await start(gpu, last);
  } catch (error) {
    showError(error as Error);
  } finally {
    mode.disabled = false;
  }
}

async function open(files: Files): Promise<void> {
  canvas.focus();
  await (await running)?.viewer.open([...files.keys()], blobLoaders(files));
}

mode.addEventListener("change", () => {
  history.replaceState(null, "", `?gpu=${mode.value}`);
  running = restart(mode.value);
});
for (const id of ["file", "folder"] as const) {
  const chooser = document.getElementById(id);
  document.getElementById(`choose-${id}`).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => open(chosenFiles(chooser)));
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  droppedFiles(event as DropEvent).then(open, showError);
});

// The viewer's keys work wherever the focus is, except those that the focused control needs.
addEventListener("keydown", (event) => {
  const { key, target } = event as KeyEvent;
  const isControlKey = key.length > 1 || key === " " || target === mode;
  if (target === canvas || (isControlKey && key !== "F1" && target !== document.body)) return;
  if (key === "Tab") return;
  canvas.focus();
  const isUnused = canvas.dispatchEvent(new KeyboardEvent("keydown", event as KeyEvent));
  if (!isUnused) event.preventDefault();
});
