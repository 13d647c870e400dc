/** What a browser tells of its adapters: one for each power preference, and perhaps a fallback. */

import type { AdapterClass, AdapterFacts, Limits, Rejection } from "../../select/mod.ts";
import { PlatformError } from "../error.ts";

/** An adapter, and how to ask for it again: each `GPUAdapter` gives only one device. */
export interface BrowserCandidate extends AdapterFacts {
  readonly identity: string;
  readonly request: GPURequestAdapterOptions;
  readonly rejections: Rejection[];
}

/** An adapter as a browser gives it, with what it tells of itself. */
interface Offer {
  readonly adapter: GPUAdapter;
  readonly info: GPUAdapterInfo;
  readonly isSoftware: boolean;
  /** All that tells one adapter from another. Some browsers leave every name empty. */
  readonly identity: string;
}

/** Chrome has `info` from version 127, and `info.isFallbackAdapter` from 136. */
interface OlderAdapter extends GPUAdapter {
  readonly isFallbackAdapter?: boolean;
  requestAdapterInfo(): Promise<GPUAdapterInfo>;
}

const REQUESTS: readonly GPURequestAdapterOptions[] = [
  { powerPreference: "high-performance" },
  { powerPreference: "low-power" },
  { forceFallbackAdapter: true },
];

/** Browsers name the vendor, where other APIs give its id. */
const VENDOR_IDS = new Map(Object.entries({
  amd: 0x1002,
  apple: 0x106b,
  arm: 0x13b5,
  google: 0x1ae0,
  intel: 0x8086,
  mesa: 0x10005,
  microsoft: 0x1414,
  nvidia: 0x10de,
  qualcomm: 0x5143,
}));

/** The page's WebGPU, or an error that says why it has none. */
export function requireWebGpu(): GPU {
  if (navigator.gpu) return navigator.gpu;
  const cause = Reflect.get(globalThis, "isSecureContext") === false
    ? "browsers offer WebGPU only to secure pages. Open this one over https or from localhost."
    : "this browser has no WebGPU. Use a current Chrome, Edge, Firefox or Safari, or turn " +
      "WebGPU on in its settings.";
  throw new PlatformError("no-driver", `Cannot draw: ${cause}`);
}

/** The distinct adapters that the browser offers now. */
export async function surveyBrowser(webGpu: GPU): Promise<BrowserCandidate[]> {
  const offers = await Promise.all(REQUESTS.map((request) => requestOffer(webGpu, request)));
  const [high, low] = offers.map((offer) => offer && !offer.isSoftware && offer.identity);
  // A browser does not report the class. If the two preferences give different adapters, one is
  // discrete and the other integrated.
  const classOf = ({ isSoftware, identity }: Offer): AdapterClass => {
    if (isSoftware) return "cpu";
    if (!high || !low || high === low) return "unknown";
    return identity === high ? "discrete" : "integrated";
  };

  const candidates: BrowserCandidate[] = [];
  offers.forEach((offer, at) => {
    if (!offer || candidates.some(({ identity }) => identity === offer.identity)) return;
    const { adapter, identity, info: { vendor, architecture, device, description } } = offer;
    candidates.push({
      identity,
      request: REQUESTS[at],
      name: description || `${vendor} ${architecture}`.trim() || "Unnamed GPU",
      vendorId: VENDOR_IDS.get(vendor) ?? 0,
      deviceId: /^0x[0-9a-f]{1,8}$/i.test(device) ? Number(device) : 0,
      class: classOf(offer),
      api: "webgpu",
      canPresent: true,
      limits: limitsOf(adapter),
      features: [...adapter.features].sort(),
      rejections: [],
    });
  });
  return candidates;
}

/** Undefined if the browser has no adapter for this request. */
export async function requestOffer(
  webGpu: GPU,
  request: GPURequestAdapterOptions,
): Promise<Offer | undefined> {
  const adapter = await webGpu.requestAdapter(request) as OlderAdapter | null;
  if (!adapter) return undefined;
  const info = adapter.info ?? await adapter.requestAdapterInfo();
  const { vendor, architecture, device, description } = info;
  const isFallback = info.isFallbackAdapter ?? adapter.isFallbackAdapter;
  const isSoftware = isFallback || architecture === "swiftshader";
  const names = [vendor, architecture, device, description, isSoftware];
  const identity = JSON.stringify([names, limitsOf(adapter), [...adapter.features].sort()]);
  return { adapter, info, isSoftware, identity };
}

function limitsOf(adapter: GPUAdapter): Limits {
  const limits: Record<string, number> = {};
  // They are getters on the prototype, which only this kind of loop visits.
  for (const name in adapter.limits) limits[name] = Reflect.get(adapter.limits, name);
  return limits;
}
