import { BlockList, isIP, isIPv4, isIPv6 } from 'node:net';

interface Range {
  address: string;
  bits: number;
  family: 'ipv4' | 'ipv6';
}

/** Node compiles a very large pattern at its first test for IPv6, which a host's name does not need. */
export function isAddress(text: string): boolean {
  return text.includes(':') ? isIPv6(text) : isIPv4(text);
}

function parseRange(text: string): Range | undefined {
  const [, address = '', prefix] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const version = isIP(address);
  const allBits = version === 4 ? 32 : 128;
  const bits = prefix === undefined ? allBits : Number(prefix);
  if (version === 0 || bits > allBits) return undefined;
  return { address, bits, family: version === 4 ? 'ipv4' : 'ipv6' };
}

/** An address, or a range such as `10.0.0.0/8`. */
export function isRange(text: string): boolean {
  return parseRange(text) !== undefined;
}

export function isEveryAddress(range: string): boolean {
  return range.endsWith('/0');
}

export function isInRanges(address: string, ranges: readonly string[]): boolean {
  const client = parseRange(address);
  if (client === undefined) return false;
  const list = new BlockList();
  for (const range of ranges.map(parseRange)) {
    if (range?.family === client.family) list.addSubnet(range.address, range.bits, range.family);
  }
  return list.check(client.address, client.family);
}
