import type { Rectangle } from "../../rhi/mod.ts";
import {
  checkedValue,
  type ImageValues,
  type Members,
  type RectangleValues,
  type TextValues,
} from "./settings.ts";
import type { LayerItem } from "./types.ts";

export type ItemValues = TextValues | RectangleValues | ImageValues;

/** The layer's side of an item. */
export interface Item {
  readonly values: ItemValues;
  /** What the user holds. */
  readonly handle: LayerItem;
  /** Counts the changes to how it looks. Moving it does not count. */
  version: number;
  area: Rectangle | undefined;
}

/** The members that say where or whether an item shows. Changing one does not repaint it. */
const PLACING: readonly string[] = [
  "x",
  "y",
  "worldOffset",
  "camera",
  "order",
  "visible",
  "anchor",
];

/** An item whose handle checks what is assigned to it. */
export function createItem<Values extends ItemValues>(
  members: Members<Values>,
  values: Values,
  remove: (item: Item) => void,
): Item {
  const handle = {
    get area(): Rectangle | undefined {
      return item.area;
    },
    remove: (): void => remove(item),
  } as LayerItem;
  const item: Item = { values, handle, version: 0, area: undefined };
  for (const name of Object.keys(members) as (keyof Values & string)[]) {
    Object.defineProperty(handle, name, {
      enumerable: true,
      get: () => values[name],
      set(given: Values[typeof name]): void {
        if (isSame(given, values[name])) return;
        values[name] = checkedValue(members, name, given);
        if (!PLACING.includes(name)) item.version++;
      },
    });
  }
  // So that a misspelt member throws, and is not ignored.
  Object.seal(handle);
  return item;
}

/** Colours, points and rectangles are compared by what they hold. */
function isSame(a: unknown, b: unknown): boolean {
  const isPlain = (value: unknown): boolean =>
    Array.isArray(value) || value?.constructor === Object;
  return a === b || (isPlain(a) && isPlain(b) && JSON.stringify(a) === JSON.stringify(b));
}
