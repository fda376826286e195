import { posix } from 'node:path';
import { UsageError } from '@ws-shared/problems';
import type { Scheme } from '../model/route.js';

export interface Request {
  scheme: Scheme;
  /** Lower case, without a port or a final dot. */
  host: string;
  /** As it is compared with routes. */
  path: string;
  query: URLSearchParams;
  method: string;
  headers: Headers;
}

/** These stay encoded, since decoding them would change what the path means. */
const RESERVED_ESCAPE = /(%(?:2[13-9A-CF]|3[ABDF]|40|5[BD]))/i;

/** Traefik resolves `.`, `..` and `//`, and decodes what it safely can, before it routes. */
function routingPath(pathname: string): string {
  const decoded = pathname
    .split(RESERVED_ESCAPE)
    .map((part, index) => (index % 2 === 1 ? part.toUpperCase() : decodeURIComponent(part)))
    .join('');
  return posix.normalize(decoded);
}

/** Undefined for anything but a well-formed http:// or https:// address. */
function parseUrl(text: string): Omit<Request, 'method' | 'headers'> | undefined {
  const [, scheme, path] = /^(https?):\/\/[^/?#\s*\\]+(\/[^?#]*)?(?:[?#]|$)/i.exec(text) ?? [];
  if (scheme === undefined) return undefined;
  try {
    const url = new URL(text);
    return {
      scheme: url.protocol === 'https:' ? 'https' : 'http',
      host: url.hostname.replace(/\.$/, ''),
      // Not `url.pathname`, which resolves `//..` differently.
      path: routingPath(path ?? '/'),
      query: url.searchParams,
    };
  } catch {
    return undefined;
  }
}

function headersOf(lines: readonly string[]): Headers {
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
  return headers;
}

/** `headers` are lines such as `X-Canary: on`. */
export function requestFor(
  url: string,
  { method = 'GET', headers = [] }: { method?: string; headers?: readonly string[] } = {},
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
  const given = headersOf(headers);
  // As with curl, a Host header takes the place of the address's host.
  const host = given.has('host') ? requestFor(`http://${given.get('host')}`).host : parts.host;
  return { ...parts, host, method: method.toUpperCase(), headers: given };
}
