/** Waits for a time, or less if `sooner` settles first. */
export function pause(ms: number, sooner?: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(end, ms);
    sooner?.then(end, end);
  });
}
