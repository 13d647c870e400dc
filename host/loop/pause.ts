/** Waits for a time, or less if `sooner` settles first. */
export async function pause(ms: number, sooner?: Promise<unknown>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  sooner?.then(() => resolve(), () => resolve());
  await promise;
  clearTimeout(timer);
}
