import { type CanvasElement, openApp } from "../../../host/web.ts";
import { Recorder } from "../recorder.ts";

declare const document: { querySelector(selector: string): CanvasElement };

const canvas = document.querySelector("canvas");
const recorder = new Recorder(await openApp({ canvas, samples: 1, escapeStops: true, log() {} }));
recorder.run();
Object.assign(globalThis, { recorder });
