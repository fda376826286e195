/** As in an Ingress or a certificate: `*` stands for exactly one label. Empty matches any host. */
export function matchesOneLabel(pattern: string, host: string): boolean {
  if (!pattern.startsWith('*.')) return pattern === '' || pattern === host;
  const firstDot = host.indexOf('.');
  return firstDot > 0 && host.slice(firstDot) === pattern.slice(1);
}

/** As in Gateway API: `*` stands for one label or more. Empty matches any host. */
export function matchesManyLabels(pattern: string, host: string): boolean {
  if (!pattern.startsWith('*.')) return pattern === '' || pattern === host;
  return host.length >= pattern.length && host.endsWith(pattern.slice(1));
}
