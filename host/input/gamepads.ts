import type { GamepadReading } from "../../platform/window/input_port.ts";
import { ButtonState } from "./buttons.ts";
import { checkName, GAMEPAD_BUTTONS } from "./names.ts";
import type { GamepadButtonName, GamepadState, InputGamepadEvent, Stick } from "./types.ts";

/** A worn stick comes to rest up to this far from its centre. */
const DEAD_ZONE = 0.15;
/** How far a trigger is pulled when it counts as down. */
const PRESS_DEPTH = 0.25;
const AT_REST = { buttons: [], axes: [0, 0, 0, 0] };

class Pad extends ButtonState<GamepadButtonName> implements GamepadState {
  connected = true;
  buttons: readonly number[] = [];
  axes: readonly number[] = [];

  constructor(readonly id: GamepadReading["id"], readonly name: string, readonly index: number) {
    super((button) => checkName("gamepad button", GAMEPAD_BUTTONS, button));
  }

  get leftStick(): Stick {
    return stickOf(this.axes[0], this.axes[1]);
  }

  get rightStick(): Stick {
    return stickOf(this.axes[2], this.axes[3]);
  }

  get leftTrigger(): number {
    return this.buttons[GAMEPAD_BUTTONS.indexOf("leftTrigger")];
  }

  get rightTrigger(): number {
    return this.buttons[GAMEPAD_BUTTONS.indexOf("rightTrigger")];
  }

  update({ buttons, axes }: Pick<GamepadReading, "buttons" | "axes">): void {
    this.buttons = GAMEPAD_BUTTONS.map((_, at) => buttons[at] ?? 0);
    this.axes = axes.slice(0, 4);
    GAMEPAD_BUTTONS.forEach((name, at) => this.set(name, this.buttons[at] >= PRESS_DEPTH));
    this.beginFrame();
  }
}

/** The tilt grows from 0 at the dead zone's edge, and a diagonal is no longer than 1. */
function stickOf(x: number, y: number): Stick {
  const tilt = Math.hypot(x, y);
  if (tilt <= DEAD_ZONE) return { x: 0, y: 0 };
  const scale = (Math.min(tilt, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / tilt;
  return { x: x * scale, y: y * scale };
}

/** Follows the gamepads from one reading to the next. */
export class Gamepads {
  #pads: readonly Pad[] = [];
  /** Those unplugged in this frame, whose releases show for this frame alone. */
  #unplugged: readonly Pad[] = [];

  get connected(): readonly GamepadState[] {
    return this.#pads;
  }

  /** Gives an event for each gamepad that came or went. */
  update(readings: readonly GamepadReading[]): InputGamepadEvent[] {
    const events: InputGamepadEvent[] = [];
    this.#unplugged.forEach((pad) => pad.beginFrame());
    this.#unplugged = this.#pads.filter((pad) => !readings.some(({ id }) => id === pad.id));
    for (const gamepad of this.#unplugged) {
      gamepad.connected = false;
      gamepad.update(AT_REST);
      events.push({ type: "gamepaddisconnected", gamepad });
    }
    const pads = this.#pads.filter(({ connected }) => connected);
    for (const reading of readings) {
      let gamepad = pads.find(({ id }) => id === reading.id);
      if (!gamepad) {
        // It takes the lowest free index.
        const gap = pads.findIndex(({ index }, place) => index !== place);
        gamepad = new Pad(reading.id, reading.name, gap < 0 ? pads.length : gap);
        pads.splice(gamepad.index, 0, gamepad);
        events.push({ type: "gamepadconnected", gamepad });
      }
      gamepad.update(reading);
    }
    this.#pads = pads;
    return events;
  }
}
