// A CronJob's schedule, as robfig/cron reads it for Kubernetes.
import type { Format } from '../../ingress/formats.js';

const PARTS = [
  { least: 0, most: 59, names: '' },
  { least: 0, most: 23, names: '' },
  { least: 1, most: 31, names: '' },
  { least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { least: 0, most: 6, names: 'sun mon tue wed thu fri sat' },
];

const SHORTHAND =
  /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(?:0|(?:[\d.]+(?:[nuµm]?s|m|h))+))$/;

function fitsRange(text: string, { least, most, names }: (typeof PARTS)[number]): boolean {
  const [range = '', step = '1', extra] = text.split('/');
  if (extra !== undefined || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  const bounds = range.split('-');
  if (bounds[0] === '*' || bounds[0] === '?') return true;
  const [first = NaN, last = first] = bounds.map((bound) => {
    const index = bound ? names.split(' ').indexOf(bound.toLowerCase()) : -1;
    return index >= 0 ? least + index : /^\+?\d+$/.test(bound) ? Number(bound) : NaN;
  });
  return bounds.length <= 2 && least <= first && first <= last && last <= most;
}

export const SCHEDULE: Format = {
  fits: (text) => {
    if (text.startsWith('@')) return SHORTHAND.test(text);
    const given = text.trim().split(/\s+/);
    return (
      given.length === PARTS.length &&
      PARTS.every((part, index) =>
        given[index]?.split(',').every((range) => range === '' || fitsRange(range, part)),
      )
    );
  },
  rule: 'a minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-6), or a word such as @daily',
};

function isKnownZone(timeZone: string): boolean {
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Go looks a zone up as a file, so its case counts.
    return known === timeZone || known.toLowerCase() !== timeZone.toLowerCase();
  } catch {
    return false;
  }
}

export const TIME_ZONE: Format = { fits: isKnownZone, rule: 'a time zone such as Europe/Berlin' };
