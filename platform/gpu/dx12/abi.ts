/** The parts of DXGI's and Direct3D 12's binary interfaces that Gantry uses, named as in their headers. */

import { array, struct } from "../../ffi/struct.ts";
import { guid } from "./com.ts";

export const DXGI_FUNCTIONS = {
  CreateDXGIFactory1: { parameters: ["buffer", "buffer"], result: "i32" },
} as const satisfies Deno.ForeignLibraryInterface;

export const D3D12_FUNCTIONS = {
  D3D12CreateDevice: { parameters: ["pointer", "u32", "buffer", "buffer"], result: "i32" },
} as const satisfies Deno.ForeignLibraryInterface;

export const IID = {
  IDXGIFactory1: guid("770aae78-f26f-4dba-a829-253c83d1b387"),
  IDXGIDevice: guid("54ec77fa-1377-44e6-8c32-88fd5f44c84c"),
  ID3D12Device: guid("189819f1-1db6-4b57-be54-1821339b85f7"),
  ID3D12CommandQueue: guid("0ec870a6-5d7e-4c22-8cfc-5baae07616ed"),
} as const;

// Each method's place in its interface's table.
export const IDXGIFactory1 = { EnumAdapters1: 12 } as const;
export const IDXGIAdapter1 = { CheckInterfaceSupport: 9, GetDesc1: 10 } as const;
export const ID3D12Device = { CreateCommandQueue: 8, CheckFeatureSupport: 13 } as const;
export const ID3D12CommandQueue = { GetTimestampFrequency: 16 } as const;

export const DXGI_ADAPTER_FLAG_SOFTWARE = 2;
export const D3D_FEATURE_LEVEL_11_0 = 0xb000;
export const D3D12_FEATURE_ARCHITECTURE = 1;

export const DXGI_ADAPTER_DESC1 = struct({
  Description: array("u16", 128),
  VendorId: "u32",
  DeviceId: "u32",
  SubSysId: "u32",
  Revision: "u32",
  DedicatedVideoMemory: "u64",
  DedicatedSystemMemory: "u64",
  SharedSystemMemory: "u64",
  AdapterLuid: array("u32", 2),
  Flags: "u32",
});

export const D3D12_FEATURE_DATA_ARCHITECTURE = struct({
  NodeIndex: "u32",
  TileBasedRenderer: "u32",
  UMA: "u32",
  CacheCoherentUMA: "u32",
});

/** All zero, it describes an ordinary graphics queue. */
export const D3D12_COMMAND_QUEUE_DESC = struct({
  Type: "u32",
  Priority: "i32",
  Flags: "u32",
  NodeMask: "u32",
});

/** A driver's version: a 64-bit number whose four parts are stored least significant first. */
export const DriverVersion = struct({ parts: array("u16", 4) });

export const UINT64 = struct({ value: "u64" });
