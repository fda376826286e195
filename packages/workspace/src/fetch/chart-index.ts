// What a chart repository's `index.yaml` offers.
import { field, isRecord, listAt, textAt } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import coerce from 'semver/functions/coerce.js';
import { orNothing } from '../files/on-disk.js';
import type { RemoteChart } from '../unit.js';
import type { FetchFailure } from './failure.js';

export interface Offer {
  version: string;
  /** It may be relative to the repository. */
  url: string;
  digest?: string;
}

/** The versions of each chart, by its name. */
export type ChartIndex = Map<string, Offer[]>;

/** Undefined if the text is no index, as when a login page answers in its place. */
export function parseIndex(text: string): ChartIndex | undefined {
  // An index may be larger than `parseYaml` allows, and a version such as 1.10 must stay text.
  const content: unknown =
    orNothing(() => JSON.parse(text) as unknown) ??
    orNothing(() => load(text, { schema: FAILSAFE_SCHEMA, json: true }));
  const entries = field(content, 'entries');
  if (!isRecord(entries) || !textAt(content, 'apiVersion')) return undefined;
  const offers = (name: string): Offer[] =>
    listAt(entries, name).map((entry) => ({
      version: textAt(entry, 'version') ?? '',
      url: textAt(entry, 'urls', 0) ?? '',
      digest: textAt(entry, 'digest'),
    }));
  // Parsed strings are slices that would keep the whole text in memory.
  return structuredClone(new Map(Object.keys(entries).map((name) => [name, offers(name)])));
}

/** The offered version that agrees longest with the wanted one, and then differs least. */
function nearestVersion(wanted: string, versions: readonly string[]): string | undefined {
  const numbers = (version: string): number[] => {
    const { major = 0, minor = 0, patch = 0 } = coerce(version) ?? {};
    return [major, minor, patch];
  };
  const goal = coerce(wanted) ? numbers(wanted) : [Infinity];
  const rank = (version: string): number[] => {
    const own = numbers(version);
    const at = own.findIndex((number, index) => number !== goal[index]);
    const gap = at < 0 ? 0 : (own[at] ?? 0) - (goal[at] ?? 0);
    // Below the wanted version the newest is the nearest, and above it the oldest.
    const order = own.map((number) => (gap < 0 ? -number : number));
    return [+version.includes('-'), at < 0 ? -3 : -at, Math.min(Math.abs(gap), 1e15), ...order];
  };
  const ranked = versions.map((version) => ({ version, rank: rank(version) }));
  ranked.sort((a, b) => a.rank.map((one, at) => one - (b.rank[at] ?? 0)).find(Boolean) ?? 0);
  return ranked[0]?.version;
}

export function absentChart({ repository, name }: RemoteChart, index: ChartIndex): FetchFailure {
  const guess = nearest(name, index.keys());
  const fix = guess ? `Did you mean "${printable(guess)}"?` : 'Correct its name or its repository.';
  return { kind: 'absent', reason: printable(`${repository} has no chart ${name}`), fix };
}

export function absentVersion(chart: RemoteChart, versions: readonly string[]): FetchFailure {
  const { repository, name, version = '*' } = chart;
  const guess = nearestVersion(version, versions);
  return {
    kind: 'absent',
    reason: printable(`${repository} has no version ${version} of the chart ${name}`),
    fix: guess && printable(`The nearest that it has is ${guess}.`),
  };
}
