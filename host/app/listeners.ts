/** The members of a union of events that have one type. */
export type EventOf<Event, Type> = Event & { readonly type: Type };

/** Listeners by the `type` of the event. */
export class Listeners<Event extends { readonly type: string }> {
  readonly #all = new Set<(event: Event) => void>();

  /** Adds a listener for one type, and returns what removes it. */
  on<Type extends Event["type"]>(
    type: Type,
    listener: (event: EventOf<Event, Type>) => void,
  ): () => void {
    return this.onAny((event) => {
      if (event.type === type) listener(event as EventOf<Event, Type>);
    });
  }

  onAny(listener: (event: Event) => void): () => void {
    this.#all.add(listener);
    return () => void this.#all.delete(listener);
  }

  /** A listener's error is thrown on, unless it is excused. */
  emit(event: Event, isExcused?: (error: unknown) => boolean): void {
    for (const listener of [...this.#all]) {
      try {
        listener(event);
      } catch (error) {
        if (!isExcused?.(error)) throw error;
      }
    }
  }
}
