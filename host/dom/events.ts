/** The DOM's classes of input events, which Deno lacks. */

type Init = EventInit & Readonly<Record<string, unknown>>;
type EventClass = new (type: string, init?: Init) => Event;

/** A class of event whose members have these defaults. */
function eventClass(Base: EventClass, members: Readonly<Record<string, unknown>>): EventClass {
  return class extends Base {
    constructor(type: string, init: Init = {}) {
      super(type, init);
      for (const name in members) Reflect.set(this, name, init[name] ?? members[name]);
    }
  };
}

const zeros = (...names: string[]): Record<string, number> =>
  Object.fromEntries(names.map((name) => [name, 0]));

export const UIEvent = eventClass(Event, { view: null, ...zeros("detail", "which") });
export const FocusEvent = eventClass(UIEvent, { relatedTarget: null });

const ModifiedEvent = eventClass(UIEvent, {
  shiftKey: false,
  ctrlKey: false,
  altKey: false,
  metaKey: false,
  getModifierState(this: Record<string, boolean>, name: string): boolean {
    return this[name === "Control" ? "ctrlKey" : `${name.toLowerCase()}Key`] ?? false;
  },
});

export const KeyboardEvent = eventClass(ModifiedEvent, {
  key: "",
  code: "",
  repeat: false,
  isComposing: false,
  ...zeros("keyCode", "charCode", "location"),
});

export const MouseEvent = eventClass(ModifiedEvent, {
  relatedTarget: null,
  ...zeros("x", "y", "clientX", "clientY", "pageX", "pageY", "offsetX", "offsetY"),
  ...zeros("screenX", "screenY", "movementX", "movementY", "button", "buttons"),
});

export const PointerEvent = eventClass(MouseEvent, {
  pointerType: "",
  isPrimary: false,
  width: 1,
  height: 1,
  ...zeros("pointerId", "pressure", "tiltX", "tiltY"),
  getCoalescedEvents(this: Event): Event[] {
    return [this];
  },
});

export const WheelEvent = Object.assign(
  eventClass(MouseEvent, zeros("deltaX", "deltaY", "deltaZ", "deltaMode", "wheelDelta")),
  { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 },
);

export const GamepadEvent = eventClass(Event, { gamepad: null });
