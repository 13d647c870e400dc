import type { Window } from "../../platform/window/mod.ts";
import { inputOf } from "../../platform/window/window.ts";
import { InputHub } from "./hub.ts";
import type { InputEvent } from "./types.ts";

/** Input for a window that the program polls itself. Each `poll()` begins a frame. */
export function polledInput(window: Window): InputHub {
  const errors: unknown[] = [];
  const unclaimed: InputEvent[] = [];
  const hub = new InputHub((error) => errors.push(error));
  const port = inputOf(window);
  hub.unclaimed.onAny((event) => void unclaimed.push(event));
  hub.attach(port);
  port.sift = (events) => {
    events.forEach((event) => hub.receive(event));
    hub.beginFrame();
    // The events wait for the next poll, so that an error loses none.
    if (errors.length > 1) throw new AggregateError(errors.splice(0), "Several listeners threw");
    if (errors.length > 0) throw errors.pop();
    return unclaimed.splice(0);
  };
  return hub;
}
