import type { Buttons } from "./types.ts";

/** Changes gather between frames, and `beginFrame` shows them for one frame. */
export class ButtonState<Name extends string> implements Buttons<Name> {
  /** Those that the program has asked about. A page does not act on them. */
  readonly watched = new Set<Name>();
  readonly #down = new Set<Name>();
  #gathered = { pressed: new Set<Name>(), released: new Set<Name>() };
  #shown = { pressed: new Set<Name>(), released: new Set<Name>() };

  /** `check` throws for a name that is wrong. */
  constructor(private readonly check: (name: Name) => void) {}

  isDown(name: Name): boolean {
    return this.#down.has(this.#watch(name));
  }

  wasPressed(name: Name): boolean {
    return this.#shown.pressed.has(this.#watch(name));
  }

  wasReleased(name: Name): boolean {
    return this.#shown.released.has(this.#watch(name));
  }

  set(name: Name, down: boolean): void {
    if (down === this.#down.has(name)) return;
    if (down) this.#down.add(name);
    else this.#down.delete(name);
    this.#gathered[down ? "pressed" : "released"].add(name);
  }

  beginFrame(): void {
    [this.#shown, this.#gathered] = [this.#gathered, this.#shown];
    this.#gathered.pressed.clear();
    this.#gathered.released.clear();
  }

  #watch(name: Name): Name {
    if (!this.watched.has(name)) this.check(name);
    this.watched.add(name);
    return name;
  }
}
