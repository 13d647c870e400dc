/** Opening a C library without paying, at start-up, for every function that it might be asked for. */

type Symbols<Interface extends Deno.ForeignLibraryInterface> = Deno.DynamicLibrary<
  Interface
>["symbols"];

/**
 * The symbols that `Deno.dlopen` would give, and its errors. Deno compiles machine code for each
 * function, which takes 0.2 ms; these go through libffi instead, which takes 3 µs a call. So this
 * is for functions that are called a few times a frame at most.
 */
export function openLibrary<const Interface extends Deno.ForeignLibraryInterface>(
  name: string,
  declarations: Interface,
): Symbols<Interface> {
  const entries = Object.entries(declarations);
  const asAddresses = entries.map(([symbol, declared]): [string, Deno.ForeignStatic] => [
    symbol,
    "type" in declared ? declared : { type: "pointer", optional: declared.optional },
  ]);
  const { symbols } = Deno.dlopen(name, Object.fromEntries(asAddresses));
  const bound = entries.map(([symbol, declared]) => {
    const found = symbols[symbol];
    if ("type" in declared || found === null) return [symbol, found];
    const pointer = new Deno.UnsafeFnPointer(
      found as Deno.PointerObject<typeof declared>,
      declared,
    );
    return [symbol, pointer.call.bind(pointer)];
  });
  return Object.fromEntries(bound) as Symbols<Interface>;
}
