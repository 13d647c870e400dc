/** In Deno, destroying a device leaves its buffers and textures to the garbage collector. */

type Resource = GPUBuffer | GPUTexture;

/** Smaller buffers hold little, and a program may make very many. */
const LEAST_BUFFER_BYTES = 64 * 1024;

/** Has the device's `destroy` free its buffers and textures, though a program still refers to them. */
export function freeOnDestroy(device: GPUDevice): void {
  const resources = new Set<WeakRef<Resource>>();
  const collected = new FinalizationRegistry<WeakRef<Resource>>((gone) => resources.delete(gone));
  const { createBuffer, createTexture, destroy } = device;

  function note(resource: Resource): void {
    const reference = new WeakRef(resource);
    resources.add(reference);
    collected.register(resource, reference);
  }

  device.createBuffer = function (this: GPUDevice, descriptor): GPUBuffer {
    const buffer = createBuffer.call(this, descriptor);
    if (descriptor.size >= LEAST_BUFFER_BYTES) note(buffer);
    return buffer;
  };
  device.createTexture = function (this: GPUDevice, descriptor): GPUTexture {
    const texture = createTexture.call(this, descriptor);
    note(texture);
    return texture;
  };
  device.destroy = function (this: GPUDevice): undefined {
    for (const reference of resources) reference.deref()?.destroy();
    resources.clear();
    return destroy.call(this);
  };
}
