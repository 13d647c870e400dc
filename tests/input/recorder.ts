/** Notes what an app's input shows, in a window or on a page, so that one scenario tests both. */

import type { App } from "../../host/common_api.ts";
import type { InputEvent } from "../../host/input/types.ts";

const TYPES = [
  ...["keydown", "keyup", "mousedown", "mouseup", "mouseleave", "focus", "blur", "capture"],
  ...["text", "composition", "touchstart", "touchend", "gamepadconnected", "gamepaddisconnected"],
] as InputEvent["type"][];
const KEYS = ["KeyW", "KeyS", "Space", "ArrowDown"];

function describe(event: InputEvent): string {
  if ("repeat" in event && event.repeat) return "repeat";
  const { code, button, text, captured, gamepad } = event as unknown as Record<string, never>;
  return [event.type, code ?? button ?? text ?? captured ?? gamepad?.["index"] ?? ""].join(" ")
    .trim();
}

export class Recorder {
  /** What `input.on` heard, and what `app.on` heard of the keys and buttons. */
  heard: string[] = [];
  unclaimed: string[] = [];
  /** What each frame's state showed. */
  edges: string[] = [];
  moved = { x: 0, y: 0, wheel: 0 };
  claims: string[] = [];
  frames = 0;
  running = true;

  constructor(readonly app: App) {
    for (const type of TYPES.filter((type) => !type.startsWith("gamepad"))) this.listen(type);
    for (const type of ["keydown", "keyup", "mousedown", "mouseup"] as const) {
      app.on(type, (event) => this.unclaimed.push(describe(event)));
    }
  }

  listen(type: InputEvent["type"]): void {
    this.app.input.on(type, (event) => {
      this.heard.push(describe(event));
      if (this.claims.includes(describe(event))) event.claim();
    });
  }

  async run(): Promise<void> {
    const { keys, pointer } = this.app.input;
    await this.app.run(async () => {
      this.frames++;
      for (const code of KEYS) {
        if (keys.wasPressed(code)) this.edges.push(`+${code}`);
        if (keys.wasReleased(code)) this.edges.push(`-${code}`);
      }
      if (pointer.wasPressed("left")) this.edges.push("+left");
      this.moved.x += pointer.deltaX;
      this.moved.y += pointer.deltaY;
      this.moved.wheel += pointer.wheelY;
      await new Promise((resolve) => setTimeout(resolve, 10));
    });
    this.running = false;
  }

  /** Forgets the past, and puts the camera two metres before its target. */
  reset(): void {
    Object.assign(this, { heard: [], unclaimed: [], edges: [], claims: [] });
    this.moved = { x: 0, y: 0, wheel: 0 };
    Object.assign(this.app.camera, { position: [0, 0, 2], rotation: [0, 0, 0, 1] });
    this.app.controls.target = [0, 0, 0];
  }

  /** Evaluates an expression, in which `app`, `input` and `this` are at hand. */
  evaluate(expression: string): unknown {
    return new Function("app", "input", `return ${expression}`).call(
      this,
      this.app,
      this.app.input,
    );
  }
}
