// Windows has no package manager to count on, so SDL2 comes from its official release.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { inflateRawSync } from "node:zlib";
import { findOnPath } from "./launch.mjs";

const VERSION = "2.32.10";
const SHA256 = "6cf9706eefd0a4a06dc764007934d428afaf029fabdd408a9e646048c91e18fb";
const RELEASE = `https://github.com/libsdl-org/SDL/releases/download/release-${VERSION}`;
const ARCHIVE = `SDL2-${VERSION}-win32-x64.zip`;
const LIBRARY = "SDL2.dll";
const TIMEOUT_MS = 120_000;

/** How the header of a DLL for each processor starts. */
const PE_HEADERS = { x64: "PE\0\0\x64\x86", arm64: "PE\0\0\x64\xaa" };
/** A function that came with 2.0.18, the oldest SDL that Gantry can use. */
const FUNCTION_OF_2_0_18 = "SDL_RenderGeometry";

/** The offsets of the fields that are read from a ZIP file's two kinds of header. */
const LISTED = { method: 10, packedSize: 20, localHeader: 42 };
const LOCAL = { nameLength: 26, extraLength: 28, name: 30 };

/**
 * One file of an archive whose checksum has been checked. Node cannot unzip, and no package has
 * been installed yet.
 *
 * @type {(zip: Buffer, name: string) => Buffer}
 */
function unzip(zip, name) {
  // The list of files is at the end.
  const listed = zip.lastIndexOf("PK\x01\x02", zip.lastIndexOf(name));
  const local = zip.readUInt32LE(listed + LISTED.localHeader);
  const start = local + LOCAL.name + zip.readUInt16LE(local + LOCAL.nameLength) +
    zip.readUInt16LE(local + LOCAL.extraLength);
  const packed = zip.subarray(start, start + zip.readUInt32LE(listed + LISTED.packedSize));
  return zip.readUInt16LE(listed + LISTED.method) === 0 ? packed : inflateRawSync(packed);
}

/** @type {(url: string) => Promise<Buffer>} */
async function download(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const zip = Buffer.from(await response.arrayBuffer());
  const found = createHash("sha256").update(zip).digest("hex");
  if (found !== SHA256) throw new Error(`the download's SHA-256 is ${found}, not ${SHA256}`);
  return zip;
}

/** @type {(path: string, bytes: Buffer) => void} */
function writeWhole(path, bytes) {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, bytes);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Other programs leave copies on PATH, which are often old or 32-bit.
 *
 * @type {(path: string | undefined) => boolean}
 */
function isUsable(path) {
  if (!path) return false;
  const bytes = readFileSync(path);
  return bytes.includes(PE_HEADERS[process.arch] ?? "PE\0\0", 0, "latin1") &&
    bytes.includes(FUNCTION_OF_2_0_18);
}

/**
 * Puts SDL2.dll where Gantry looks for it, unless there is a usable one, saying so first.
 *
 * @returns {Promise<boolean>} False if it is still missing; the reason has been printed.
 */
export async function installWindowsSdl() {
  const { GANTRY_SDL2, GANTRY_SDL2_MIRROR, LOCALAPPDATA } = process.env;
  const path = LOCALAPPDATA && join(LOCALAPPDATA, "gantry", LIBRARY);
  if (GANTRY_SDL2 || (path && existsSync(path)) || isUsable(findOnPath(LIBRARY))) return true;

  const url = `${GANTRY_SDL2_MIRROR?.replace(/\/$/, "") || RELEASE}/${ARCHIVE}`;
  const giveUp = (cause, source = url) => {
    console.error(`Cannot install SDL2: ${cause}. Put ${LIBRARY} from ${source} on PATH.`);
    return false;
  };
  if (process.arch !== "x64") {
    return giveUp(`it has no official build for ${process.arch}`, "a build of your own");
  }
  if (!path) return giveUp("LOCALAPPDATA names no folder");
  console.error(`Installing SDL ${VERSION} as ${path}\n  from ${url}`);
  try {
    writeWhole(path, unzip(await download(url), LIBRARY));
    return true;
  } catch (error) {
    return giveUp(error.cause?.message || error.message);
  }
}
