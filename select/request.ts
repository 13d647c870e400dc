/** The ways to ask for an adapter, and the fingerprints that name one. */

import { SelectionError } from "./error.ts";
import { fold, printable, quote } from "./text.ts";
import {
  type AdapterClass,
  type AdapterFacts,
  type AdapterReport,
  APIS,
  CLASSES,
  type GraphicsApi,
} from "./types.ts";

/** A parsed `--gpu` value. */
export type GpuRequest =
  | { readonly kind: "mode"; readonly mode: "auto" | "high-performance" | "low-power" }
  | { readonly kind: "index"; readonly index: number }
  | { readonly kind: "name"; readonly text: string }
  | {
    readonly kind: "fingerprint";
    readonly vendorId: number;
    readonly deviceId: number;
    readonly api: GraphicsApi;
    readonly class?: AdapterClass;
    readonly name?: string;
  };

const MODES = new Map<string, "auto" | "high-performance" | "low-power">([
  ["auto", "auto"],
  ["high-performance", "high-performance"],
  ["high", "high-performance"],
  ["low-power", "low-power"],
  ["low", "low-power"],
]);

const API_ALIASES = new Map([["vk", "vulkan"], ["d3d12", "dx12"], ["gl", "opengl"]]);

/** The API that a word names, in any letter case. */
export function apiNamed(word: string): GraphicsApi | undefined {
  const name = word.trim().toLowerCase();
  return APIS.find((api) => api === (API_ALIASES.get(name) ?? name));
}

/** The class that a word names, in any letter case. */
export function classNamed(word: string): AdapterClass | undefined {
  return CLASSES.find((name) => name === word.trim().toLowerCase());
}

/** Parses a `--gpu` value, in any letter case. Throws a `bad-config` {@link SelectionError}. */
export function parseGpuRequest(value: string | number = "auto"): GpuRequest {
  const text = String(value).trim();
  const refuse = (problem: string): never => {
    throw new SelectionError("bad-config", `Cannot use ${quote(value)} as a GPU: ${problem}.`);
  };

  const mode = MODES.get(text.toLowerCase());
  if (mode) return { kind: "mode", mode };
  if (/^\d{1,9}$/.test(text)) return { kind: "index", index: Number(text) };
  if (/^name\s*:/i.test(text)) {
    const name = text.slice(text.indexOf(":") + 1).trim();
    return { kind: "name", text: name || refuse("give a part of its name, as in name:radeon") };
  }
  if (text.includes(":")) return parseFingerprint(text, refuse);
  return refuse(
    "expected auto, high-performance, low-power, a fingerprint such as 10de:2684:vulkan, " +
      "an adapter's index, or name:TEXT",
  );
}

function parseFingerprint(text: string, refuse: (problem: string) => never): GpuRequest {
  const [vendor, device, api, kind, ...rest] = text.split(":");
  if (api === undefined) refuse("a fingerprint is vendor:device:api, such as 10de:2684:vulkan");
  const id = (what: string, digits: string): number =>
    /^(0x)?0*[0-9a-f]{1,8}$/i.test(digits.trim())
      ? parseInt(digits, 16)
      : refuse(`the ${what} id ${quote(digits)} is not a hex number of at most 32 bits`);
  const name = rest.join(":").trim();
  return {
    kind: "fingerprint",
    vendorId: id("vendor", vendor),
    deviceId: id("device", device),
    api: apiNamed(api) ?? refuse(`the API ${quote(api)} is not one of ${APIS.join(", ")}`),
    ...kind && {
      class: classNamed(kind) ?? refuse(
        `the class ${quote(kind)} is not one of ${CLASSES.join(", ")}; a name goes after the class`,
      ),
    },
    ...name && { name },
  };
}

/** The usual spelling of a request, which {@link parseGpuRequest} reads back. */
export function formatGpuRequest(request: GpuRequest): string {
  switch (request.kind) {
    case "mode":
      return request.mode;
    case "index":
      return String(request.index);
    case "name":
      return `name:${printable(request.text)}`;
    case "fingerprint":
      return printable(
        fingerprintOf(request) +
          (request.class || request.name ? `:${request.class ?? ""}` : "") +
          (request.name ? `:${request.name}` : ""),
      );
  }
}

/** An adapter's `vendor:device:api`, in hex. */
export function fingerprintOf(
  adapter: Pick<AdapterFacts, "vendorId" | "deviceId" | "api">,
): string {
  const hex = (id: number): string => id.toString(16).padStart(4, "0");
  return `${hex(adapter.vendorId)}:${hex(adapter.deviceId)}:${adapter.api}`;
}

/** Whether an adapter is among those that a request asks for. A mode asks for any. */
export function matches(request: GpuRequest, adapter: AdapterReport): boolean {
  switch (request.kind) {
    case "mode":
      return true;
    case "index":
      return adapter.index === request.index;
    case "name":
      return fold(adapter.name).includes(fold(request.text));
    case "fingerprint":
      return adapter.fingerprint === fingerprintOf(request) &&
        (request.class === undefined || request.class === adapter.class) &&
        (request.name === undefined || fold(request.name) === fold(adapter.name));
  }
}

/**
 * The fingerprint to store for an adapter: with its class and name where the ids alone would also
 * match a different card. Identical cards share it.
 */
export function storableFingerprint(
  adapter: AdapterReport,
  adapters: readonly AdapterReport[],
): string {
  const ambiguous = adapters.some((other) =>
    other.fingerprint === adapter.fingerprint &&
    (other.name !== adapter.name || other.class !== adapter.class)
  );
  return adapter.fingerprint + (ambiguous ? `:${adapter.class}:${adapter.name}` : "");
}

/** The `--gpu` value for exactly this adapter: its index if no fingerprint is unique to it. */
export function gpuValueFor(adapter: AdapterReport, adapters: readonly AdapterReport[]): string {
  const shared = adapters.some((other) =>
    other.index !== adapter.index && other.fingerprint === adapter.fingerprint
  );
  return shared ? String(adapter.index) : adapter.fingerprint;
}
