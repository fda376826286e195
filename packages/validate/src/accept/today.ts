/** The day that `until` is compared with. It is that of UTC, so that every machine gives one verdict. */
export function today(): string {
  return new Date().toISOString().slice(0, 10);
}
