// Which findings somebody has accepted. `validate` and `diff --fail-on` both ask here.
import { isDeepStrictEqual } from 'node:util';
import { isWithin } from '@ws-shared/layout';
import { fitsPattern } from '@ws-shared/routing/snapshot';
import type { Config } from '@ws-shared/workspace/config';
import type { Acceptance } from '../report.js';

export type Entry = NonNullable<Config['accept']>[number];

/** What an entry is held against: a finding, or what a change does to a route. */
export interface Subject {
  rule: string;
  resource: string | null;
  files: readonly string[];
  hosts: readonly string[];
  environment: string | null;
}

export function hasEnded({ until }: Entry, today: string): boolean {
  return typeof until === 'string' && until < today;
}

export function hasEntry(config: Config | undefined, entry: Entry): boolean {
  return config?.accept?.some((other) => isDeepStrictEqual(other, entry)) ?? false;
}

export function fitsFile(pattern: string, file: string): boolean {
  const path = pattern.replace(/^\.\/|\/$/g, '');
  return fitsPattern(path, file) || isWithin(file, path);
}

/** The entries that are about the subject, or about one of its hosts. */
export function entriesAbout(entries: readonly Entry[], subject: Subject): Entry[] {
  return entries.filter(
    ({ rule, resource, file, host, environment }) =>
      rule === subject.rule &&
      (!resource || (subject.resource !== null && fitsPattern(resource, subject.resource))) &&
      (!file || subject.files.some((one) => fitsFile(file, one))) &&
      (!host || subject.hosts.some((one) => fitsPattern(host, one))) &&
      (!environment || environment === subject.environment),
  );
}

/** A finding that takes several hosts down is accepted only if each of them is. */
export function acceptingEntry(entries: readonly Entry[], subject: Subject): Entry | undefined {
  const about = entriesAbout(entries, subject);
  const isCovered = (name: string): boolean =>
    about.some(({ host }) => fitsPattern(host ?? '*', name));
  return subject.hosts.every(isCovered) ? about[0] : undefined;
}

export function acceptanceBy({ reason, until }: Entry, by: Acceptance['acceptedBy']): Acceptance {
  return { reason, acceptedBy: by, ...(until && { until }) };
}
