/** The members of a union of events that have one type. */
export type EventOf<Event, Type> = Event & { readonly type: Type };

/** Listeners by the `type` of the event. */
export class Listeners<Event extends { readonly type: string }> {
  /** Each listener, with its type unless it hears them all. */
  readonly #all = new Map<(event: Event) => boolean | void, Event["type"] | undefined>();

  /** Adds a listener for one type, and returns what removes it. */
  on<Type extends Event["type"]>(
    type: Type,
    listener: (event: EventOf<Event, Type>) => void,
  ): () => void {
    return this.#add(type, (event) => {
      if (event.type === type) listener(event as EventOf<Event, Type>);
    });
  }

  /** The listener returns true for an event that it used. */
  onAny(listener: (event: Event) => boolean | void): () => void {
    return this.#add(undefined, listener);
  }

  /** Whether something listens for this type in particular. */
  has(type: Event["type"]): boolean {
    return [...this.#all.values()].includes(type);
  }

  /** True if the event was used. Every listener hears it, whatever those before it throw. */
  emit(event: Event, onError: (error: unknown) => void): boolean {
    let used = false;
    for (const listener of [...this.#all.keys()]) {
      try {
        if (listener(event)) used = true;
      } catch (error) {
        onError(error);
      }
    }
    return used;
  }

  #add(type: Event["type"] | undefined, listener: (event: Event) => boolean | void): () => void {
    this.#all.set(listener, type);
    return () => void this.#all.delete(listener);
  }
}
