/** Drains SDL's one event queue, translating each event and handing it to its window. */

import type { Modifiers, MouseButton, MouseState } from "./events.ts";
import { isWindowEvent, type PortEvent } from "./input_events.ts";
import { codeName, keyName, modifiersOf } from "./keys.ts";
import type { Sdl } from "./sdl.ts";
import * as abi from "./sdl_abi.ts";
import { SDL_CONSTANTS as C } from "./sdl_abi.ts";
import type { SdlInput } from "./sdl_input.ts";
import type { WindowSize } from "./types.ts";

/** A window, as the pump sees it. */
export interface EventSink {
  /** The events that the window has not yet handed out. */
  readonly queue: PortEvent[];
  readonly input: SdlInput;
  readonly size: WindowSize;
  /** Physical pixels per unit of SDL's window coordinates. */
  readonly pixelRatio: number;
  /** Set when the system wants the window drawn again. */
  isExposed: boolean;
  /** Reads the window's size and state again, and queues an event for what changed. */
  refresh(): void;
  /** Makes SDL let go of a button, by its number, whose release will not reach the window. */
  forgetButton(button: number): void;
}

/** By SDL's button number: the name, and the bit in `MouseEvent.buttons`. */
const BUTTONS: Readonly<Record<number, readonly [MouseButton, number]>> = {
  1: ["left", 1],
  2: ["middle", 4],
  3: ["right", 2],
  4: ["back", 8],
  5: ["forward", 16],
};

/** After these, the release of a held button goes to another window, or to none. */
const ENDS_DRAG: readonly number[] = [
  C.SDL_WINDOWEVENT_FOCUS_LOST,
  C.SDL_WINDOWEVENT_MINIMIZED,
  C.SDL_WINDOWEVENT_HIDDEN,
];

// One buffer, seen as each member of the SDL_Event union.
const event = abi.SDL_Event.create();
const windowEvent = abi.SDL_WindowEvent.view(event.bytes);
const keyEvent = abi.SDL_KeyboardEvent.view(event.bytes);
const textEvent = abi.SDL_TextInputEvent.view(event.bytes);
const editingEvent = abi.SDL_TextEditingEvent.view(event.bytes);
const longEditingEvent = abi.SDL_TextEditingExtEvent.view(event.bytes);
const fingerEvent = abi.SDL_TouchFingerEvent.view(event.bytes);
const motionEvent = abi.SDL_MouseMotionEvent.view(event.bytes);
const buttonEvent = abi.SDL_MouseButtonEvent.view(event.bytes);
const wheelEvent = abi.SDL_MouseWheelEvent.view(event.bytes);
const dropEvent = abi.SDL_DropEvent.view(event.bytes);

export class EventPump {
  /** The open windows, by SDL's window id. */
  readonly sinks = new Map<number, EventSink>();
  readonly #sdl: Sdl;
  /** The text that each held key typed, so that its release carries the same `key`. */
  readonly #typed = new Map<string, string>();
  // SDL's own getters give the state after the whole queue, not at each event in it.
  #modifiers: Modifiers = modifiersOf(0);
  #buttons = 0;
  /** The window in which the held buttons were pressed. */
  #dragged: EventSink | undefined;
  #mouseX = 0;
  #mouseY = 0;

  constructor(sdl: Sdl) {
    this.#sdl = sdl;
  }

  drain(): void {
    while (this.#sdl.SDL_PollEvent(event.bytes)) this.#dispatch();
  }

  #dispatch(): void {
    const sink = this.sinks.get(windowEvent.windowID);
    switch (event.type) {
      case C.SDL_QUIT:
        return this.sinks.forEach(requestClose);
      case C.SDL_DISPLAYEVENT:
        return this.sinks.forEach((each) => each.refresh());
      case C.SDL_WINDOWEVENT:
        return sink && this.#window(sink);
      case C.SDL_KEYDOWN:
      case C.SDL_KEYUP:
        return this.#key(sink);
      case C.SDL_TEXTINPUT:
        return sink && this.#text(sink);
      case C.SDL_TEXTEDITING:
        return compose(sink, editingEvent.text);
      case C.SDL_TEXTEDITING_EXT:
        compose(sink, Deno.UnsafePointerView.getCString(longEditingEvent.text!));
        return this.#sdl.SDL_free(longEditingEvent.text);
      case C.SDL_FINGERDOWN:
      case C.SDL_FINGERMOTION:
      case C.SDL_FINGERUP:
        return this.#finger();
      case C.SDL_MOUSEMOTION:
        return sink && this.#motion(sink);
      case C.SDL_MOUSEBUTTONDOWN:
      case C.SDL_MOUSEBUTTONUP:
        return this.#button(sink);
      case C.SDL_MOUSEWHEEL:
        return sink && this.#wheel(sink);
      case C.SDL_DROPFILE:
      case C.SDL_DROPTEXT:
        return this.#drop();
    }
  }

  #window(sink: EventSink): void {
    const what = windowEvent.event;
    if (what === C.SDL_WINDOWEVENT_EXPOSED) sink.isExposed = true;
    if (what === C.SDL_WINDOWEVENT_CLOSE) requestClose(sink);
    if (sink === this.#dragged && ENDS_DRAG.includes(what)) this.#releaseButtons(0);
    if (ENDS_DRAG.includes(what)) {
      sink.input.fingers.endAll();
      sink.input.setCaptured(false);
    }
    if (what === C.SDL_WINDOWEVENT_FOCUS_GAINED) sink.queue.push({ type: "focus" });
    if (what === C.SDL_WINDOWEVENT_FOCUS_LOST) sink.queue.push({ type: "blur" });
    if (what === C.SDL_WINDOWEVENT_LEAVE) sink.queue.push({ type: "mouseleave" });
    if (what === C.SDL_WINDOWEVENT_ENTER) sink.input.showCursor();
    // The pointer leaves during a drag only if another program grabbed it, which may get the
    // release too.
    if (this.#buttons !== 0 && what === C.SDL_WINDOWEVENT_ENTER) {
      this.#releaseButtons(this.#sdl.SDL_GetGlobalMouseState(null, null));
    }
    sink.refresh();
  }

  /** Reports the release of every held button but those in SDL's mask `stillDown`. */
  #releaseButtons(stillDown: number): void {
    const sink = this.#dragged;
    for (const [name, [button, bit]] of Object.entries(BUTTONS)) {
      const number = Number(name);
      if (!(this.#buttons & bit) || stillDown & (1 << (number - 1))) continue;
      this.#buttons &= ~bit;
      sink?.queue.push({ type: "mouseup", button, clicks: 1, ...this.#mouseState(sink) });
      sink?.forgetButton(number);
    }
  }

  #key(sink: EventSink | undefined): void {
    const { scancode, sym, mod } = keyEvent.keysym;
    const code = codeName(scancode);
    const type = event.type === C.SDL_KEYDOWN ? "keydown" : "keyup";
    const key = (type === "keyup" && this.#typed.get(code)) || keyName(sym, mod);
    this.#typed.delete(code);
    const modifiers = this.#modifiers = modifiersOf(mod);
    sink?.queue.push({ type, code, key, repeat: keyEvent.repeat !== 0, modifiers });
  }

  #text({ queue, input }: EventSink): void {
    const press = queue.at(-1);
    const { text } = textEvent;
    // Only the text that follows a press says what the layout made of it, such as Shift+1 as "!".
    if (press?.type === "keydown") {
      queue[queue.length - 1] = { ...press, key: text };
      this.#typed.set(press.code, text);
      // X11 gives text for shortcuts too. Windows reports AltGr as Control and Alt.
      const { meta, control, alt } = press.modifiers;
      if (meta || (control && !alt)) return;
    }
    if (input.takesText) queue.push({ type: "text", text });
  }

  #finger(): void {
    const { touchId, fingerId, windowID } = fingerEvent;
    const sink = this.sinks.get(windowID);
    // A touchpad reports its fingers too, but they are on no window.
    if (!sink || this.#sdl.SDL_GetTouchDeviceType(touchId) > C.SDL_TOUCH_DEVICE_DIRECT) return;
    const { fingers } = sink.input;
    const finger = `${touchId} ${fingerId}`;
    const x = fingerEvent.x * sink.size.width;
    const y = fingerEvent.y * sink.size.height;
    if (event.type === C.SDL_FINGERDOWN) fingers.start(finger, x, y);
    else fingers.move(finger, x, y);
    if (event.type === C.SDL_FINGERUP) fingers.end(finger);
  }

  /** A captured pointer stays where it was, as on a page. */
  #place(sink: EventSink | undefined, { x, y }: { x: number; y: number }): void {
    if (sink?.input.captured) return;
    this.#mouseX = x;
    this.#mouseY = y;
  }

  #motion(sink: EventSink): void {
    this.#place(sink, motionEvent);
    let deltaX = motionEvent.xrel * sink.pixelRatio;
    let deltaY = motionEvent.yrel * sink.pixelRatio;
    // A gaming mouse reports thousands of times a second; a run of moves becomes one.
    const previous = sink.queue.at(-1);
    if (previous?.type === "mousemove") {
      sink.queue.pop();
      deltaX += previous.deltaX;
      deltaY += previous.deltaY;
    }
    sink.queue.push({ type: "mousemove", deltaX, deltaY, ...this.#mouseState(sink) });
  }

  #button(sink: EventSink | undefined): void {
    if (!(buttonEvent.button in BUTTONS)) return;
    const [button, bit] = BUTTONS[buttonEvent.button];
    const type = event.type === C.SDL_MOUSEBUTTONDOWN ? "mousedown" : "mouseup";
    // That release has been reported already.
    if (type === "mouseup" && !(this.#buttons & bit)) return;
    if (type === "mousedown") this.#dragged = sink;
    this.#buttons = type === "mousedown" ? this.#buttons | bit : this.#buttons & ~bit;
    this.#place(sink, buttonEvent);
    sink?.queue.push({ type, button, clicks: buttonEvent.clicks, ...this.#mouseState(sink) });
  }

  #wheel(sink: EventSink): void {
    // SDL counts upwards and the web downwards. The arithmetic keeps -0 out of both.
    const deltaX = wheelEvent.preciseX + 0;
    const deltaY = 0 - wheelEvent.preciseY;
    sink.queue.push({ type: "wheel", deltaX, deltaY, ...this.#mouseState(sink) });
  }

  #drop(): void {
    const { file, windowID } = dropEvent;
    if (file === null) return;
    if (event.type === C.SDL_DROPFILE) {
      // A file dropped on the macOS Dock names no window.
      const sink = windowID === 0 ? this.sinks.values().next().value : this.sinks.get(windowID);
      sink?.queue.push({ type: "drop", path: Deno.UnsafePointerView.getCString(file) });
    }
    this.#sdl.SDL_free(file);
  }

  #mouseState({ pixelRatio }: EventSink): MouseState {
    return {
      x: this.#mouseX * pixelRatio,
      y: this.#mouseY * pixelRatio,
      buttons: this.#buttons,
      modifiers: this.#modifiers,
    };
  }
}

function compose(sink: EventSink | undefined, text: string): void {
  if (sink?.input.takesText) sink.queue.push({ type: "composition", text });
}

/** SDL before 2.0.22 follows the last window's close event with a quit; the user asked once. */
function requestClose({ queue }: EventSink): void {
  if (queue.findLast(isWindowEvent)?.type !== "close") queue.push({ type: "close" });
}
