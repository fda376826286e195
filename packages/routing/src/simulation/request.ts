import { isIP } from 'node:net';
import { UsageError } from '@ws-shared/problems';
import type { Matched } from '../matchers/matcher.js';
import type { Scheme } from '../route.js';
import { cleanPath, isDecodable, normalEscapes, routingPath, sentPath } from './paths.js';

export interface Request extends Matched {
  scheme: Scheme;
  /** The Host header: the host as it was written, with any port. */
  authority: string;
  /** The port that the address names, if it is not the scheme's own. */
  port?: number;
  /** The path as it is sent. */
  escapedPath: string;
  /** The query with its `?`, or empty. */
  search: string;
}

/** Parses a well-formed http:// or https:// address, and gives undefined for anything else. */
export function parseUrl(text: string): Omit<Request, 'method' | 'headers'> | undefined {
  const [, scheme, authority = '', path = '/'] =
    /^(https?):\/\/([^/?#\s*\\]+)(\/[^?#]*)?(?:[?#]|$)/i.exec(text) ?? [];
  if (scheme === undefined || !isDecodable(path) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  // `url.pathname` would not do, because it resolves `//..` differently.
  const escapedPath = sentPath(path);
  return {
    scheme: url.protocol === 'https:' ? 'https' : 'http',
    host: url.hostname.replace(/\.$/, ''),
    authority: authority.toLowerCase() === url.host ? authority : url.host,
    port: url.port === '' ? undefined : Number(url.port),
    path: routingPath(cleanPath(normalEscapes(escapedPath))),
    escapedPath,
    search: url.search,
    query: url.searchParams,
  };
}

/** The path and query of its first line. */
export function requestTarget({ escapedPath, search }: Request): string {
  return (escapedPath || '/') + search;
}

export function requestUrl(request: Request): string {
  return `${request.scheme}://${request.authority}${requestTarget(request)}`;
}

function headersOf(lines: readonly string[]): Request['headers'] {
  if (lines.length === 0) return new Map();
  const headers = new Headers();
  for (const line of lines) {
    const colon = line.indexOf(':');
    try {
      headers.append(line.slice(0, Math.max(colon, 0)), line.slice(colon + 1));
    } catch {
      const message = `${JSON.stringify(line)} is not a header`;
      throw new UsageError({ message, fix: 'Write it as "Name: value".' });
    }
  }
  return new Map(headers);
}

/** `headers` are lines such as `X-Canary: on`, and `from` is the client's address. */
export function requestFor(
  url: string,
  {
    method = 'GET',
    headers = [],
    from,
  }: { method?: string; headers?: readonly string[]; from?: string } = {},
): Request {
  const parts = parseUrl(url);
  if (parts === undefined) {
    const completed = `https://${url}`;
    const lacksOnlyScheme = !url.includes('://') && !url.startsWith('/') && parseUrl(completed);
    throw new UsageError({
      message: `${JSON.stringify(url)} is not a well-formed http:// or https:// address`,
      fix: lacksOnlyScheme
        ? `Say which scheme you mean, because they are routed apart: ${completed}`
        : 'Give one such as https://shop.example.com/api, with a real host and "%" only in escapes.',
    });
  }
  if (from !== undefined && isIP(from) === 0) {
    const message = `${JSON.stringify(from)} is not an IP address`;
    throw new UsageError({
      message,
      fix: 'Give one such as 203.0.113.7, without a port or a prefix length.',
    });
  }
  const given = headersOf(headers);
  // As with curl, a Host header takes the place of the address's host.
  const { host, authority } = given.has('host')
    ? requestFor(`${parts.scheme}://${given.get('host')}`)
    : parts;
  return { ...parts, host, authority, method: method.toUpperCase(), headers: given, from };
}
