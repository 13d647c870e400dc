import { CanvasContext, type Compositor } from "../../platform/dom_gpu/canvas_context.ts";
import type { WindowCanvas } from "../../platform/gpu/window_canvas.ts";
import { HTMLElement, type Owner } from "./elements.ts";

/** What a canvas asks of its document. */
interface CanvasOwner extends Owner {
  readonly compositor: Compositor;
  /** Makes a canvas the one in the window. */
  show(canvas: HTMLCanvasElement): void;
}

/** A canvas. The last one to be asked for a WebGPU context is the one in the window. */
export class HTMLCanvasElement extends HTMLElement implements Omit<WindowCanvas, "style"> {
  #width = 300;
  #height = 150;
  #context: CanvasContext | undefined;

  constructor(override readonly ownerDocument: CanvasOwner) {
    super(ownerDocument, "canvas");
  }

  get width(): number {
    return this.#width;
  }

  set width(pixels: number) {
    this.#width = pixels >>> 0;
  }

  get height(): number {
    return this.#height;
  }

  set height(pixels: number) {
    this.#height = pixels >>> 0;
  }

  getContext(id: "webgpu"): CanvasContext;
  getContext(id: string): CanvasContext | null;
  getContext(id: string): CanvasContext | null {
    if (id !== "webgpu") return null;
    if (!this.#context) this.ownerDocument.show(this);
    return this.#context ??= new CanvasContext(this, this.ownerDocument.compositor);
  }

  /** Does nothing, since the loop behind `requestAnimationFrame` presents. */
  present(): void {}
}
