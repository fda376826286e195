/** For example `a, b, c and 4 more`. */
export function firstFew(names: readonly string[], limit = 3): string {
  if (names.length <= limit + 1) return names.join(', ');
  return `${names.slice(0, limit).join(', ')} and ${names.length - limit} more`;
}
