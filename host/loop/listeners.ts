/** The members of a union of events that have one type. */
export type EventOf<Event, Type> = Event & { readonly type: Type };

/** Listeners by the `type` of the event. */
export class Listeners<Event extends { readonly type: string }> {
  readonly #all = new Set<(event: Event) => boolean | void>();

  /** Adds a listener for one type, and returns what removes it. */
  on<Type extends Event["type"]>(
    type: Type,
    listener: (event: EventOf<Event, Type>) => void,
  ): () => void {
    return this.onAny((event) => {
      if (event.type === type) listener(event as EventOf<Event, Type>);
    });
  }

  /** The listener returns true for an event that it used. */
  onAny(listener: (event: Event) => boolean | void): () => void {
    this.#all.add(listener);
    return () => void this.#all.delete(listener);
  }

  /** True if the event was used. Every listener hears it, whatever those before it throw. */
  emit(event: Event, onError: (error: unknown) => void): boolean {
    let used = false;
    for (const listener of [...this.#all]) {
      try {
        if (listener(event)) used = true;
      } catch (error) {
        onError(error);
      }
    }
    return used;
  }
}
