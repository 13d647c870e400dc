/**
 * Widens grey, grey with alpha or RGB, and keeps the high byte of little-endian 16-bit samples.
 * Undefined if the samples are none of these. Workers run its text, so it uses no outer name.
 */
export function toRgba(samples: Uint8Array, count: number, deep: boolean): Uint8Array | undefined {
  const sampleBytes = deep ? 2 : 1;
  const stride = samples.length / count;
  const channels = stride / sampleBytes;
  if (![1, 2, 3, 4].includes(channels)) return undefined;
  if (channels === 4 && !deep) return samples;
  const step = channels < 3 ? 0 : sampleBytes;
  const alpha = channels % 2 === 0 ? stride - sampleBytes : 0;
  const pixels = new Uint8Array(count * 4);
  for (let from = sampleBytes - 1, to = 0; to < pixels.length; from += stride, to += 4) {
    pixels[to] = samples[from];
    pixels[to + 1] = samples[from + step];
    pixels[to + 2] = samples[from + 2 * step];
    pixels[to + 3] = alpha ? samples[from + alpha] : 255;
  }
  return pixels;
}
