import type { Surface, TextureFormat, TextureViewHandle } from "../../rhi/mod.ts";

/** A surface that adds up the time spent waiting for the display, which is not a frame's cost. */
export class TimedSurface implements Surface {
  waitedMs = 0;

  constructor(readonly inner: Surface) {}

  get width(): number {
    return this.inner.width;
  }

  get height(): number {
    return this.inner.height;
  }

  get format(): TextureFormat {
    return this.inner.format;
  }

  get notices(): readonly string[] {
    return this.inner.notices;
  }

  get closed(): boolean {
    return this.inner.closed;
  }

  resize(width: number, height: number): void {
    this.inner.resize(width, height);
  }

  acquire(...options: Parameters<Surface["acquire"]>): TextureViewHandle {
    const started = performance.now();
    const view = this.inner.acquire(...options);
    this.waitedMs += performance.now() - started;
    return view;
  }

  present(): void {
    const started = performance.now();
    this.inner.present();
    this.waitedMs += performance.now() - started;
  }

  close(): void {
    this.inner.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
