/** Writes Radiance `.hdr` files. */

export type Rgbe = readonly [red: number, green: number, blue: number, exponent: number];

export function radianceFile(
  rows: readonly (readonly Rgbe[])[],
  { runs = false, order = ["-Y", "+X"], newline = "\n", magic = "RADIANCE" } = {},
): Uint8Array {
  const width = rows[0].length;
  const size = `${order[0]} ${rows.length} ${order[1]} ${width}`;
  const header = [`#?${magic}`, "# by hand", "FORMAT=32-bit_rle_rgbe", "", size, ""].join(newline);
  const channelOf = (row: readonly Rgbe[], channel: number) => {
    const values = row.map((pixel) => pixel[channel]);
    return new Set(values).size === 1 ? [128 + width, values[0]] : [width, ...values];
  };
  const body = rows.flatMap((row) =>
    runs ? [2, 2, 0, width, ...[0, 1, 2, 3].flatMap((it) => channelOf(row, it))] : row.flat()
  );
  return new Uint8Array([...new TextEncoder().encode(header), ...body]);
}
