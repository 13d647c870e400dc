/** A prime: steps of this size visit objects that are far apart. */
const SCATTER = 7919;

/** Gives objects from all over a scene, and others at each call. */
export function scatterer(count: number): (wanted: number) => number[] {
  const step = count % SCATTER === 0 ? 1 : SCATTER;
  let object = 0;
  return (wanted) => {
    const objects = new Array<number>(Math.min(Math.ceil(wanted), count));
    for (let nth = 0; nth < objects.length; nth++) objects[nth] = object = (object + step) % count;
    return objects;
  };
}
