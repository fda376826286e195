// A URL's path as Go keeps it: escaped, and decoded where a middleware compares it.
import { posix } from 'node:path';

/** These stay encoded when a path is compared with routes, since decoding them would change its meaning. */
const RESERVED_ESCAPE = /(%(?:2[13-9A-CF]|3[ABDF]|40|5[BD]))/i;
const WELL_ESCAPED = /^(?:[\w\-.~!$&'()*+,;=:@[\]/]|%[\dA-Fa-f]{2})*$/;

export function isDecodable(escaped: string): boolean {
  return !/%(?![\dA-Fa-f]{2})/.test(escaped);
}

export function decodePath(escaped: string): string {
  return escaped.replace(/(?:%[\dA-Fa-f]{2})+/g, (run) =>
    Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
  );
}

function escapeBytes(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}

export function escapePath(decoded: string): string {
  return decoded.replace(/[^\w\-.~$&+,/:;=@]+/g, escapeBytes);
}

/** Go keeps the escapes that it was given, unless something else needs one. */
export function wellEscaped(path: string): string {
  return WELL_ESCAPED.test(path) ? path : escapePath(decodePath(path));
}

/** The path as a client sends it. */
export function sentPath(written: string): string {
  return written.replace(/[^\w\-.~!$&'()*+,;=:@[\]/%]+/g, escapeBytes);
}

/** The path without `.`, `..` and `//`. */
export function cleanPath(path: string): string {
  const cleaned = path === '' ? '' : posix.normalize(path);
  return cleaned.length > 1 && !path.endsWith('/') ? cleaned.replace(/\/$/, '') : cleaned;
}

/** Writes escapes in upper case, and decodes the ones for a letter, a digit or `-._~`. */
export function normalEscapes(escaped: string): string {
  return escaped.replace(/%[\dA-Fa-f]{2}/g, (escape) => {
    const character = decodePath(escape);
    return /^[\w\-.~]$/.test(character) ? character : escape.toUpperCase();
  });
}

export function routingPath(escaped: string): string {
  return escaped
    .split(RESERVED_ESCAPE)
    .map((part, index) => (index % 2 === 1 ? part : decodePath(part)))
    .join('');
}

/** What is left of an escaped path after the part that decodes to `prefix`. */
export function afterPrefix(escaped: string, prefix: string): string {
  let position = 0;
  for (let left = Buffer.byteLength(prefix); left > 0; left--)
    position += escaped[position] === '%' ? 3 : 1;
  return escaped.slice(position);
}
