/** What DX12 does that Vulkan does not, and a DXGI that lists the cards. */

import { hooks } from "./adapters.ts";
import { addressOf, type Call, log, NATIVE, nativeFunction, setting, wrap } from "./process.ts";
import type { Card } from "./setting.ts";
import { onRebuild, WINDOW_OF } from "./window_system.ts";

// A new WeakRef keeps its target to the end of the turn. So they are made now, for tokens that
// later live exactly as long as a frame's texture or view.
const unused = Array.from({ length: 20_000 }, () => ({})).map((token) => ({
  token,
  reference: new WeakRef(token),
}));
const parts = new WeakMap<object, { token: object; swapchain: Swapchain }>();

class Swapchain {
  isAcquired = false;
  isBroken = false;
  #watched: WeakRef<object>[] = [];

  watch<Part extends object>(part: Part): Part {
    if (parts.has(part)) return part;
    const { token, reference } = unused.pop()!;
    parts.set(part, { token, swapchain: this });
    this.#watched.push(reference);
    return part;
  }

  rebuild(): void {
    // With a frame out, wgpu refuses by itself, and DX12 is not asked.
    if (this.isAcquired) {
      this.isAcquired = false;
      return;
    }
    this.#watched = this.#watched.filter((reference) => reference.deref());
    this.isBroken = this.#watched.length > 0;
    log(this.isBroken ? "failed-rebuild" : "rebuild");
  }
}

const swapchains = new WeakMap<object, Swapchain>();

function swapchainOf(surface: object): Swapchain {
  if (!swapchains.has(surface)) swapchains.set(surface, new Swapchain());
  return swapchains.get(surface)!;
}

wrap(GPUCanvasContext.prototype, "getCurrentTexture", (acquire, context) => () => {
  const swapchain = swapchainOf((context as GPUCanvasContext).canvas);
  if (swapchain.isBroken) throw new Error("Surface is not configured for presentation");
  const frame = swapchain.watch(acquire());
  swapchain.isAcquired = true;
  return frame;
});
wrap(GPUTexture.prototype, "createView", (create, texture) => (descriptor) => {
  const view = create(descriptor);
  return parts.get(texture)?.swapchain.watch(view) ?? view;
});
wrap(Deno.UnsafeWindowSurface.prototype, "present", (present, surface) => {
  swapchainOf(surface).isAcquired = false;
  return present;
});
onRebuild.push((surface) => swapchainOf(surface).rebuild());

/** Once one is removed, its card gives no other for as long as anything refers to it. */
interface Direct3dDevice {
  readonly card: Card;
  /** Lives as long as the WebGPU device or its adapter. */
  readonly reference: WeakRef<object>;
  isRemoved: boolean;
  /** Each has a swapchain for as long as it has its native object. */
  readonly surfaces: Set<object>;
}

const direct3dDevices: Direct3dDevice[] = [];
const direct3dOf = new WeakMap<object, { token: object; direct3d: Direct3dDevice }>();

function watchForRemoval(direct3d: Direct3dDevice, lost: Promise<GPUDeviceLostInfo>): void {
  lost.then(({ reason }) => direct3d.isRemoved = reason !== "destroyed");
}

hooks.onDevice = (card, adapter, device) => {
  const { token, reference } = unused.pop()!;
  const direct3d = { card, reference, isRemoved: false, surfaces: new Set<object>() };
  direct3dDevices.push(direct3d);
  for (const holder of [adapter, device]) direct3dOf.set(holder, { token, direct3d });
  watchForRemoval(direct3d, device.lost);
};
hooks.isWithheld = (card) =>
  direct3dDevices.some((each) =>
    each.card === card && each.isRemoved &&
    ([...each.surfaces].some(hasNativeObject) || each.reference.deref())
  );

function hasNativeObject(surface: object): boolean {
  try {
    return Reflect.get(Deno.UnsafeWindowSurface.prototype, "width", surface) > 0;
  } catch {
    return false;
  }
}

/** DXGI keeps a window that it has presented to: what another driver sends there may never show. */
const windowOwners = new Map<bigint, Card>();

wrap(GPUCanvasContext.prototype, "configure", (configure, context) => (configuration) => {
  const surface = (context as GPUCanvasContext).canvas;
  const window = WINDOW_OF.get(surface)!;
  const direct3d = direct3dOf.get(configuration.device)?.direct3d;
  if (windowOwners.has(window) && windowOwners.get(window) !== direct3d?.card) log("frozen");
  if (direct3d) windowOwners.set(window, direct3d.card);
  direct3d?.surfaces.add(surface);
  configure(configuration);
});

const E_FAIL = 0x8000_4005 | 0;
const RELEASE = 2;
const cardAt = new Map<bigint, Card>();
const fieldsOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset);

/** Writes a new COM object with these methods, by their places in its table, to `out`. */
function create(out: Uint8Array, methods: Record<number, Call>, card?: Card): number {
  const table = new BigUint64Array(32);
  for (const [place, method] of Object.entries({ [RELEASE]: () => 0, ...methods })) {
    table[Number(place)] = Deno.UnsafePointer.value(nativeFunction(method));
  }
  const object = addressOf(BigUint64Array.of(Deno.UnsafePointer.value(addressOf(table))));
  if (card) cardAt.set(Deno.UnsafePointer.value(object), card);
  fieldsOf(out).setBigUint64(0, Deno.UnsafePointer.value(object), true);
  return 0;
}

function describe(card: Card, bytes: Uint8Array): number {
  const fields = fieldsOf(bytes);
  card.name.split("").forEach((unit, at) => fields.setUint16(2 * at, unit.charCodeAt(0), true));
  fields.setUint32(256, card.vendorId ?? 0, true);
  fields.setUint32(260, card.deviceId ?? 0, true);
  fields.setBigUint64(272, BigInt(card.memoryBytes ?? 0), true);
  fields.setUint32(304, card.class === "cpu" ? 2 : 0, true);
  return 0;
}

NATIVE.CreateDXGIFactory1 = () => (_id, out) =>
  create(out, {
    12: (_factory, index, out) => {
      const card = setting.cards[index];
      if (!card) return E_FAIL;
      return create(out, {
        9: (_adapter, _id, version) => {
          fieldsOf(version).setBigUint64(0, 0x0020_0000_000f_17cen, true);
          return 0;
        },
        10: (_adapter, bytes) => describe(card, bytes),
      }, card);
    },
  });

NATIVE.D3D12CreateDevice = () => (adapter, _level, _id, out) => {
  const card = cardAt.get(Deno.UnsafePointer.value(adapter))!;
  if (card.noD3d12) return E_FAIL;
  const tellFrequency = (_queue: unknown, ticks: Uint8Array): number => {
    if (!card.frequency) return E_FAIL;
    fieldsOf(ticks).setBigUint64(0, BigInt(card.frequency), true);
    return 0;
  };
  return create(out, {
    8: (_device, _description, _id, out) => create(out, { 16: tellFrequency }),
    13: (_device, _feature, architecture) => {
      fieldsOf(architecture).setUint32(8, card.class === "discrete" ? 0 : 1, true);
      return 0;
    },
  });
};
