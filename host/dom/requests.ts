/** Loading as a page does it. The main module stands for the page, so relative URLs start there. */

import { handlerProperties } from "./dispatch.ts";

const { fetch: nativeFetch, Request: NativeRequest } = globalThis;

/** Deno has a location only with `--location`. */
export const PAGE_LOCATION: { readonly href: string } = globalThis.location ??
  new URL(Deno.mainModule);

export function pageUrl(url: string | URL): string {
  return new URL(url, PAGE_LOCATION.href).href;
}

export class Request extends NativeRequest {
  constructor(input: RequestInfo | URL, init?: RequestInit) {
    super(input instanceof NativeRequest ? input : pageUrl(input), init);
  }

  /** Deno's own requests, such as a server gets, are requests too. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof NativeRequest;
  }
}

export async function pageFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const url = input instanceof NativeRequest ? input.url : pageUrl(input);
  return await nativeFetch(input instanceof NativeRequest ? input : url, init).catch((cause) => {
    if (!(cause instanceof TypeError && url.startsWith("file:"))) throw cause;
    // Deno calls this a network error, and does not name the file.
    throw new TypeError(`Cannot read ${url}: it is missing, or is no readable file.`, { cause });
  });
}

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const REQUEST_EVENTS = "readystatechange loadstart progress load error abort loadend".split(" ");

/** Asynchronous requests, on top of `fetch`. Babylon.js and PlayCanvas load everything this way. */
export class XMLHttpRequest extends EventTarget {
  readyState = STATES.UNSENT;
  status = 0;
  statusText = "";
  response: unknown = null;
  responseType = "";
  responseURL = "";
  #method = "GET";
  #url = "";
  #headers = new Headers();
  #responseHeaders = new Headers();
  #sending: AbortController | undefined;

  get responseText(): string {
    return typeof this.response === "string" ? this.response : "";
  }

  open(method: string, url: string | URL, asynchronous = true): void {
    if (!asynchronous) {
      throw new DOMException(`Cannot load ${url} synchronously.`, "InvalidAccessError");
    }
    this.#sending?.abort();
    this.#method = method;
    this.#url = pageUrl(url);
    this.#headers = new Headers();
    this.status = 0;
    this.response = null;
    this.#enter(STATES.OPENED);
  }

  setRequestHeader(name: string, value: string): void {
    this.#headers.append(name, value);
  }

  getResponseHeader(name: string): string | null {
    return this.#responseHeaders.get(name);
  }

  getAllResponseHeaders(): string {
    return Array.from(this.#responseHeaders, ([name, value]) => `${name}: ${value}\r\n`).join("");
  }

  /** Text is always read as UTF-8. */
  overrideMimeType(): void {}

  send(body: BodyInit | null = null): void {
    const { signal } = this.#sending = new AbortController();
    this.dispatchEvent(new ProgressEvent("loadstart"));
    this.#load(/^(GET|HEAD)$/i.test(this.#method) ? null : body, signal).then(
      (size) => signal.aborted || this.#finish(["progress", "load"], size),
      (error: Error) => {
        if (signal.aborted) return;
        // The event has no room for the cause, so it is logged, as in a browser.
        console.error("%s", error.message);
        this.#finish(["error"]);
      },
    );
  }

  abort(): void {
    if (!this.#sending) return;
    this.#sending.abort();
    this.#finish(["abort"]);
  }

  /** Gives the size of the response in bytes. */
  async #load(body: BodyInit | null, signal: AbortSignal): Promise<number> {
    const request = { method: this.#method, headers: this.#headers, body, signal };
    const response = await pageFetch(this.#url, request);
    const blob = await response.blob();
    const result = await readAs(this.responseType, blob);
    signal.throwIfAborted();
    this.response = result;
    this.status = response.status;
    this.statusText = response.statusText;
    this.responseURL = response.url || this.#url;
    this.#responseHeaders = response.headers;
    return blob.size;
  }

  #finish(types: readonly string[], size = 0): void {
    const progress = { lengthComputable: size > 0, loaded: size, total: size };
    this.#sending = undefined;
    this.#enter(STATES.DONE);
    for (const type of [...types, "loadend"]) this.dispatchEvent(new ProgressEvent(type, progress));
  }

  #enter(state: number): void {
    this.readyState = state;
    this.dispatchEvent(new Event("readystatechange"));
  }
}

Object.assign(XMLHttpRequest, STATES);
Object.assign(XMLHttpRequest.prototype, STATES);
Object.defineProperties(XMLHttpRequest.prototype, handlerProperties(REQUEST_EVENTS));

function readAs(type: string, blob: Blob): Blob | Promise<unknown> {
  if (type === "blob") return blob;
  if (type === "arraybuffer") return blob.arrayBuffer();
  return type === "json" ? new Response(blob).json().catch(() => null) : blob.text();
}
