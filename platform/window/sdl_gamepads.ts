/** SDL's game controllers, in the web's standard layout. */

import type { GamepadReading } from "./input_port.ts";
import { type Sdl, sdlError } from "./sdl.ts";
import { SDL_CONSTANTS as C } from "./sdl_abi.ts";

const AXIS_RANGE = 32767;
const STICK_AXES = [
  C.SDL_CONTROLLER_AXIS_LEFTX,
  C.SDL_CONTROLLER_AXIS_LEFTY,
  C.SDL_CONTROLLER_AXIS_RIGHTX,
  C.SDL_CONTROLLER_AXIS_RIGHTY,
];
/** The standard layout's buttons, in order. To SDL the triggers are axes. */
const BUTTONS: readonly (number | { readonly axis: number })[] = [
  C.SDL_CONTROLLER_BUTTON_A,
  C.SDL_CONTROLLER_BUTTON_B,
  C.SDL_CONTROLLER_BUTTON_X,
  C.SDL_CONTROLLER_BUTTON_Y,
  C.SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
  C.SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
  { axis: C.SDL_CONTROLLER_AXIS_TRIGGERLEFT },
  { axis: C.SDL_CONTROLLER_AXIS_TRIGGERRIGHT },
  C.SDL_CONTROLLER_BUTTON_BACK,
  C.SDL_CONTROLLER_BUTTON_START,
  C.SDL_CONTROLLER_BUTTON_LEFTSTICK,
  C.SDL_CONTROLLER_BUTTON_RIGHTSTICK,
  C.SDL_CONTROLLER_BUTTON_DPAD_UP,
  C.SDL_CONTROLLER_BUTTON_DPAD_DOWN,
  C.SDL_CONTROLLER_BUTTON_DPAD_LEFT,
  C.SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
  C.SDL_CONTROLLER_BUTTON_GUIDE,
];

interface Controller {
  readonly pointer: Deno.PointerObject;
  readonly name: string;
}

/** The process's gamepads. SDL updates them whenever its events are drained. */
export class SdlGamepads {
  /** By SDL's instance id. It is null for a joystick that is no gamepad, or cannot be opened. */
  readonly #known = new Map<number, Controller | null>();

  constructor(private readonly sdl: Sdl) {
    if (sdl.SDL_InitSubSystem(C.SDL_INIT_GAMECONTROLLER) !== 0) {
      throw sdlError(sdl, "look for gamepads");
    }
  }

  read(): GamepadReading[] {
    this.#followDevices();
    return [...this.#known].flatMap(([id, pad]) => pad ? [this.#readOne(id, pad)] : []);
  }

  #followDevices(): void {
    const { sdl } = this;
    const present = Array.from(
      { length: sdl.SDL_NumJoysticks() },
      (_, index) => sdl.SDL_JoystickGetDeviceInstanceID(index),
    );
    for (const [id, controller] of this.#known) {
      if (present.includes(id)) continue;
      if (controller) sdl.SDL_GameControllerClose(controller.pointer);
      this.#known.delete(id);
    }
    for (const [index, id] of present.entries()) {
      if (!this.#known.has(id)) this.#known.set(id, this.#open(index));
    }
  }

  #open(index: number): Controller | null {
    const pointer = this.sdl.SDL_GameControllerOpen(index);
    if (pointer === null) return null;
    const name = this.sdl.SDL_GameControllerName(pointer);
    return { pointer, name: name ? Deno.UnsafePointerView.getCString(name) : "Gamepad" };
  }

  #readOne(id: number, { pointer, name }: Controller): GamepadReading {
    const { sdl } = this;
    const axis = (axis: number): number =>
      Math.max(-1, sdl.SDL_GameControllerGetAxis(pointer, axis) / AXIS_RANGE);
    const buttons = BUTTONS.map((button) =>
      typeof button === "number"
        ? sdl.SDL_GameControllerGetButton(pointer, button)
        : axis(button.axis)
    );
    return { id, name, buttons, axes: STICK_AXES.map(axis) };
  }
}
