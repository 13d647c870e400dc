// Controls, line separators, and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Makes text from a driver, a file or a user safe to show, as one line, in a terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, "\uFFFD");
}

/** A name as it is compared: whatever its letter case, spacing or Unicode form. */
export function fold(name: string): string {
  return printable(name).normalize("NFKC").trim().toLowerCase();
}

/** An amount of memory, as cards are sold: "512 MiB" or "7.8 GiB". */
export function formatMemory(bytes: number): string {
  const gibibytes = bytes / 2 ** 30;
  return gibibytes < 1 ? `${Math.round(gibibytes * 1024)} MiB` : `${+gibibytes.toFixed(1)} GiB`;
}

/** A value as a message quotes it: short, and safe to print. */
export function quote(value: unknown): string {
  const text = Array.isArray(value)
    ? "a list"
    : typeof value === "object" && value !== null
    ? "an object"
    : typeof value === "string"
    ? JSON.stringify(value)
    : String(value);
  return printable(text.length > 80 ? `${text.slice(0, 79)}…` : text);
}
