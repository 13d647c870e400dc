/** Something that loads on first use, for code that cannot wait for it. */
export class Lazy<Value> {
  /** The load while it is under way. It never rejects. */
  pending: Promise<void> | undefined;
  #outcome: { readonly value: Value } | { readonly error: unknown } | undefined;

  constructor(private readonly load: () => Promise<Value>) {}

  get isStarted(): boolean {
    return (this.pending ?? this.#outcome) !== undefined;
  }

  /** Undefined until it has loaded. If that failed, this throws the cause. */
  get value(): Value | undefined {
    if (this.#outcome && "error" in this.#outcome) throw this.#outcome.error;
    return this.#outcome?.value;
  }

  /** Starts the load unless that has been done, and gives {@link pending}. */
  start(): Promise<void> | undefined {
    if (this.isStarted) return this.pending;
    return this.pending = this.load()
      .then((value) => ({ value }), (error) => ({ error }))
      .then((outcome) => {
        this.#outcome = outcome;
        this.pending = undefined;
      });
  }
}
