/** The raw WebGPU that several contenders need. */

/** Opens the high-performance adapter with buffers as large as it allows. */
export async function openDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("Cannot run the benchmark: WebGPU offers no adapter");
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return await adapter.requestDevice({
    requiredFeatures: adapter.features.has("indirect-first-instance")
      ? ["indirect-first-instance"]
      : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
}

/** A contender that WebGPU complains of has not drawn what it should. */
export function exitOnError(device: GPUDevice): void {
  device.addEventListener("uncapturederror", (event) => {
    console.error((event as GPUUncapturedErrorEvent).error.message);
    Deno.exit(1);
  });
}

/** An 8-bit RGBA or BGRA texture as RGBA. */
export async function readPixels(device: GPUDevice, texture: GPUTexture): Promise<Uint8Array> {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil(width * 4 / 256) * 256;
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);

  const rows = new Uint8Array(buffer.getMappedRange());
  const pixels = new Uint8Array(width * height * 4);
  const red = texture.format.startsWith("bgra") ? 2 : 0;
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = y * bytesPerRow; x < width; x++, from += 4) {
      pixels[to++] = rows[from + red];
      pixels[to++] = rows[from + 1];
      pixels[to++] = rows[from + 2 - red];
      pixels[to++] = 255;
    }
  }
  return pixels;
}
