/** Reads a bitmap in a browser. A 2D canvas multiplies by alpha, and so loses the faint colours. */

/** The part of WebGL 2 that is used here; Deno's types lack it. */
interface WebGl extends Readonly<Record<Constant, number>> {
  isContextLost(): boolean;
  getError(): number;
  createTexture(): object;
  bindTexture(target: number, texture: object): void;
  deleteTexture(texture: object): void;
  createFramebuffer(): object;
  bindFramebuffer(target: number, framebuffer: object): void;
  deleteFramebuffer(framebuffer: object): void;
  texImage2D(...settingsAndSource: (number | ImageBitmap)[]): void;
  framebufferTexture2D(...settingsAndTexture: (number | object)[]): void;
  readPixels(...settings: number[]): void;
  createBuffer(): object;
  bindBuffer(target: number, buffer: object): void;
  bufferData(target: number, bytes: number, usage: number): void;
  getBufferSubData(target: number, offset: number, into: Uint8Array): void;
  deleteBuffer(buffer: object): void;
  fenceSync(condition: number, flags: number): object | null;
  clientWaitSync(fence: object, flags: number, timeout: number): number;
  deleteSync(fence: object | null): void;
  flush(): void;
}

type Constant =
  | "TEXTURE_2D"
  | "FRAMEBUFFER"
  | "COLOR_ATTACHMENT0"
  | "RGBA"
  | "UNSIGNED_BYTE"
  | "PIXEL_PACK_BUFFER"
  | "STREAM_READ"
  | "SYNC_GPU_COMMANDS_COMPLETE"
  | "TIMEOUT_EXPIRED";

/** A page may have only a few contexts, so images share one until it is garbage collected. */
let shared: WeakRef<WebGl> | undefined;

function context(): WebGl | undefined {
  const known = shared?.deref();
  if (known && !known.isContextLost()) return known;
  const made = new OffscreenCanvas(1, 1).getContext("webgl2") as unknown as WebGl | null;
  shared = made ? new WeakRef(made) : undefined;
  return made ?? undefined;
}

/** The texels of a bitmap that is not premultiplied, unless WebGL is off or the image is too large. */
export async function readWithWebGl(bitmap: ImageBitmap): Promise<Uint8Array | undefined> {
  const gl = context();
  if (!gl) return undefined;
  const { width, height } = bitmap;
  const pixels = new Uint8Array(width * height * 4);
  const texture = gl.createTexture();
  const framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  // Through a buffer, because a direct read stalls the page.
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, pixels.length, gl.STREAM_READ);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  const failed = gl.getError() !== 0;
  await finished(gl);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixels);
  gl.deleteBuffer(buffer);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  if (!failed && !gl.isContextLost()) return pixels;
  // More errors may be waiting, and must not be blamed on the next image.
  shared = undefined;
  return undefined;
}

async function finished(gl: WebGl): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
    await new Promise((resolve) => setTimeout(resolve));
  }
  gl.deleteSync(fence);
}
