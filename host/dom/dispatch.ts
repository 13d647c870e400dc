/** How events reach their listeners, beyond what Deno's `EventTarget` does. */

interface Node extends EventTarget {
  readonly parentNode: Node | null;
}

/**
 * Dispatches an event at a node and, if it bubbles, at each ancestor and the window. Listeners that
 * capture hear it in that order too. False if one prevented its default.
 */
export function emit(target: Node, event: Event): boolean {
  let bubbles = event.bubbles;
  for (const name of ["stopPropagation", "stopImmediatePropagation"] as const) {
    event[name] = (): void => {
      bubbles = false;
      Event.prototype[name].call(event);
    };
  }
  Object.defineProperty(event, "target", { value: target });
  target.dispatchEvent(event);
  for (let node = target.parentNode; node && bubbles; node = node.parentNode) {
    node.dispatchEvent(event);
  }
  if (bubbles) dispatchEvent(event);
  return !event.defaultPrevented;
}

/** The types of event that the window, the document and elements have handlers for. */
export const INPUT_TYPES: readonly string[] = [
  ...["down", "up", "move", "over", "out", "enter", "leave"]
    .flatMap((action) => [`pointer${action}`, `mouse${action}`]),
  ...["click", "dblclick", "auxclick", "contextmenu", "wheel", "keydown", "keyup", "keypress"],
  ...["focus", "blur", "resize", "visibilitychange", "pointerlockchange"],
];

/** Properties such as `onclick`, each of which holds one listener. */
export function handlerProperties(types: readonly string[]): PropertyDescriptorMap {
  return Object.fromEntries(types.map((type) => {
    const handlers = new WeakMap<EventTarget, EventListener | null>();
    const descriptor: PropertyDescriptor & ThisType<EventTarget> = {
      configurable: true,
      get(): EventListener | null {
        return handlers.get(this) ?? null;
      },
      set(handler: EventListener | null): void {
        if (!handlers.has(this)) {
          this.addEventListener(type, (event) => handlers.get(this)?.call(this, event));
        }
        handlers.set(this, handler);
      },
    };
    return [`on${type}`, descriptor];
  }));
}
