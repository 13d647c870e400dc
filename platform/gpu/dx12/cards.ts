/** Every DX12 card, asked for directly. WebGPU shows only those that a power preference reaches. */

import { openLibrary } from "../../ffi/library.ts";
import type { Candidate } from "../types.ts";
import {
  D3D12_COMMAND_QUEUE_DESC,
  D3D12_FEATURE_ARCHITECTURE,
  D3D12_FEATURE_DATA_ARCHITECTURE,
  D3D12_FUNCTIONS,
  D3D_FEATURE_LEVEL_11_0,
  DriverVersion,
  DXGI_ADAPTER_DESC1,
  DXGI_ADAPTER_FLAG_SOFTWARE,
  DXGI_FUNCTIONS,
  ID3D12CommandQueue,
  ID3D12Device,
  IDXGIAdapter1,
  IDXGIFactory1,
  IID,
  UINT64,
} from "./abi.ts";
import { ComObject } from "./com.ts";

/** The cards as DXGI lists them. It opens no device, so it is quick and wakes no GPU. */
export function listCards(): Candidate[] {
  return Array.from(adapters(), describe);
}

/**
 * The cards, with the class and tick that only a device tells. The devices are added to `devices`,
 * and `onStep` follows each.
 */
export function inspectCards(devices: DisposableStack, onStep: () => void): Candidate[] {
  return Array.from(adapters(), (adapter) => {
    const card = inspect(adapter, devices);
    onStep();
    return card;
  });
}

/** Each adapter is valid until the next is asked for. */
function* adapters(): Generator<ComObject> {
  const dxgi = openLibrary("dxgi.dll", DXGI_FUNCTIONS);
  using factory = ComObject.from((out) => dxgi.CreateDXGIFactory1(IID.IDXGIFactory1, out));
  for (let index = 0; factory; index++) {
    using adapter = ComObject.from((out) => factory.call(IDXGIFactory1.EnumAdapters1, index, out));
    if (!adapter) return;
    yield adapter;
  }
}

function describe(adapter: ComObject): Candidate {
  const description = DXGI_ADAPTER_DESC1.create();
  adapter.call(IDXGIAdapter1.GetDesc1, description.bytes);
  const version = DriverVersion.create();
  const hasVersion =
    adapter.call(IDXGIAdapter1.CheckInterfaceSupport, IID.IDXGIDevice, version.bytes) >= 0;
  const isSoftware = (description.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) !== 0;
  return {
    name: String.fromCharCode(...description.Description).split("\0")[0],
    vendorId: description.VendorId,
    deviceId: description.DeviceId,
    class: isSoftware ? "cpu" : "unknown",
    api: "dx12",
    driver: hasVersion ? version.parts.toReversed().join(".") : null,
    memoryBytes: isSoftware ? null : Number(description.DedicatedVideoMemory) || null,
    manifests: [],
    rejections: [],
  };
}

function inspect(adapter: ComObject, devices: DisposableStack): Candidate {
  const card = describe(adapter);
  const d3d12 = openLibrary("d3d12.dll", D3D12_FUNCTIONS);
  const device = ComObject.from((out) =>
    d3d12.D3D12CreateDevice(adapter.pointer, D3D_FEATURE_LEVEL_11_0, IID.ID3D12Device, out)
  );
  if (!device) {
    const message = "wgpu does not offer it, because its driver has no Direct3D 12";
    return { ...card, rejections: [{ code: "hidden", message }] };
  }
  devices.use(device);
  return {
    ...card,
    class: card.class === "cpu" ? "cpu" : hardwareClassOf(device),
    timestampPeriod: tickOf(device),
  };
}

/** As in wgpu, whose order the power preferences follow. */
function hardwareClassOf(device: ComObject): Candidate["class"] {
  const architecture = D3D12_FEATURE_DATA_ARCHITECTURE.create();
  const result = device.call(
    ID3D12Device.CheckFeatureSupport,
    D3D12_FEATURE_ARCHITECTURE,
    architecture.bytes,
    D3D12_FEATURE_DATA_ARCHITECTURE.size,
  );
  if (result < 0) return "unknown";
  return architecture.UMA ? "integrated" : "discrete";
}

function tickOf(device: ComObject): number | undefined {
  const { bytes } = D3D12_COMMAND_QUEUE_DESC.create();
  using queue = ComObject.from((out) =>
    device.call(ID3D12Device.CreateCommandQueue, bytes, IID.ID3D12CommandQueue, out)
  );
  const perSecond = UINT64.create();
  queue?.call(ID3D12CommandQueue.GetTimestampFrequency, perSecond.bytes);
  return perSecond.value > 0n ? 1e9 / Number(perSecond.value) : undefined;
}
