/** A scene on a canvas, the GPU that draws it and why, and any model that is dropped on the page. */

import {
  type App,
  boxMesh,
  type CanvasElement,
  openApp,
  parseModel,
  Scene,
  sphereMesh,
  srgb,
  standardMaterial,
} from "@gantry/gantry/web";

// A project of your own has the DOM's types in place of these two; see docs/browser.md.
declare const document: {
  getElementById(id: "view"): CanvasElement;
  getElementById(id: "file"): EventTarget & { files: ArrayLike<File> };
  getElementById(id: string): { textContent: string; className: string };
};
type DropEvent = Event & { dataTransfer?: { files: ArrayLike<File> } };

/** Names and messages come from files and drivers, so they are set as text and never as HTML. */
function write(id: string, text: string, className = ""): void {
  Object.assign(document.getElementById(id), { textContent: text, className });
}

function showSelection({ gpu: { selection } }: App): void {
  write("adapter", selection.adapters[selection.selected!].name);
  write("reason", [selection.reason, ...selection.notices].join("\n"));
}

/** Metal and paint, from polished to rough, on a slab. */
function spheres(): Scene {
  const scene = new Scene();
  const sphere = sphereMesh(0.42);
  for (const [metallic, color] of ["#2f7fd6", "#f5c95c"].entries()) {
    for (let step = 0; step < 4; step++) {
      const finish = { baseColor: srgb(color), metallic, roughness: 0.1 + step * 0.22 };
      scene.add(sphere, standardMaterial(finish), { position: [step - 1.5, 0.47, metallic - 0.5] });
    }
  }
  const slab = standardMaterial({ baseColor: srgb("#1b2a3f"), metallic: 0, roughness: 0.9 });
  scene.add(boxMesh(4.4, 0.1, 2.4), slab);
  return scene;
}

let loading = new AbortController();

/** Replaces the scene, unless the file fails or a later one overtakes it. */
async function openModel(app: App, file: File | undefined): Promise<void> {
  if (!file) return;
  loading.abort();
  const { signal } = loading = new AbortController();
  const { name } = file;
  try {
    const model = await parseModel(await file.bytes(), {
      approximate: true,
      name,
      signal,
      onProgress: ({ fraction }) =>
        write("status", `Loading ${name}: ${Math.floor(fraction * 100)}%`),
    });
    const scene = new Scene();
    scene.addModel(model);
    await app.replaceScene(scene);
    app.fit(model);
    if (!signal.aborted) write("status", [`Opened ${name}`, ...model.warnings].join("\n"));
  } catch (error) {
    if (!signal.aborted) write("status", (error as Error).message, "error");
  }
}

try {
  const canvas = document.getElementById("view");
  const chooser = document.getElementById("file");
  const gpu = new URLSearchParams(location.search).get("gpu") ?? "auto";
  const app = await openApp({ canvas, gpu, scene: spheres() });
  app.fit();
  showSelection(app);
  app.on("device", ({ message }) => {
    showSelection(app);
    write("status", message);
  });

  chooser.addEventListener("change", () => openModel(app, chooser.files[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event: DropEvent) => {
    event.preventDefault();
    openModel(app, event.dataTransfer?.files[0]);
  });
  write(
    "status",
    "Drag to orbit, right-drag to pan, scroll to zoom. Drop a .glb to open it. F1 shows the GPU panel.",
  );
  await app.run();
} catch (error) {
  write("status", (error as Error).message, "error");
}
