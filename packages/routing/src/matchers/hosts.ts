/**
 * Matches a host as an Ingress or a certificate does, where `*` stands for exactly one label. An
 * empty pattern matches any host.
 */
export function matchesOneLabel(pattern: string, host: string): boolean {
  if (!pattern.startsWith('*.')) return pattern === '' || pattern === host;
  const firstDot = host.indexOf('.');
  return firstDot > 0 && host.slice(firstDot) === pattern.slice(1);
}

/**
 * Matches a host as Gateway API does, where `*` stands for one label or more. An empty pattern
 * matches any host.
 */
export function matchesManyLabels(pattern: string, host: string): boolean {
  if (!pattern.startsWith('*.')) return pattern === '' || pattern === host;
  return host.length >= pattern.length && host.endsWith(pattern.slice(1));
}

/** A Flux variable keeps its case. */
export function lowerCaseHost(host: string): string {
  return host.replace(/\$\{[^}]{0,200}\}|[A-Z]+/g, (text) =>
    text.startsWith('$') ? text : text.toLowerCase(),
  );
}

/** The host itself, the wildcards above it, and the empty one that stands for any host. */
export function widerHosts(host: string): Set<string> {
  const labels = host.split('.');
  const wildcards = labels.slice(1).map((_, index) => `*.${labels.slice(index + 1).join('.')}`);
  return new Set([host, ...wildcards, '']);
}

/**
 * The host that a pattern spells, or the wildcard for the domain that it ends in. The result is
 * empty for any other pattern.
 */
export function hostInPattern(pattern: string): string {
  const body = pattern.replace(/^\(\?i\)/, '').replace(/^\^|\$$/g, '');
  if (body.length > 1000) return '';
  if (/^[\w-]+(?:\\?\.[\w-]+)+$/.test(body)) return body.replaceAll('\\', '').toLowerCase();
  // A "|" outside parentheses starts another pattern, which may end otherwise.
  if (body.replace(/\([^()]*\)/g, '').includes('|')) return '';
  const [domain] = /(?:\\\.[\w-]+)+$/.exec(body) ?? [];
  return domain === undefined ? '' : `*${domain.replaceAll('\\', '').toLowerCase()}`;
}
