/**
 * A value for each owner, made when it is first asked for. This is how a pass keeps pipelines for a
 * device, or buffers for a view, without their classes having to know of it.
 */
export function onceFor<Owner extends object, Value>(
  create: (owner: Owner) => Value,
): (owner: Owner) => Value {
  const values = new WeakMap<Owner, Value>();
  return (owner) => {
    if (!values.has(owner)) values.set(owner, create(owner));
    return values.get(owner)!;
  };
}
