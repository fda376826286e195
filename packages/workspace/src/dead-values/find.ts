// Finds the values of a unit's releases that do nothing.
import { cached, memoized } from '@ws-shared/collections';
import { entriesAt, field } from '@ws-shared/manifests';
import { formatFieldPath, type SourceLine } from '@ws-shared/problems';
import type { LimitFunction } from 'p-limit';
import { digest } from '../files/content.js';
import { mergeLayers } from '../locate/charts.js';
import type { BuildContext, Plan } from '../sources/source.js';
import { outlineChart, type ChartOutline } from './chart.js';
import { filesOf, releasesOf, type Release } from './releases.js';
import { idlePaths } from './renders.js';
import { suspectsIn } from './suspects.js';

/** A key that the chart does not declare, and without which Helm gives the same output. */
export interface DeadValue extends SourceLine {
  key: string;
  /** A digest of its value. */
  value: string;
  /** The chart that it is meant for, which may be a subchart. */
  chart: string;
  version: string;
  /** The key that was probably meant. */
  meant?: string;
  isMisspelt: boolean;
}

export interface ReleaseValues {
  /** Tells the unit's releases apart. */
  name: string;
  /** The version of its chart and of each subchart, by name. */
  versions: Record<string, string>;
  /** Every key that the user gives. Empty unless the search was thorough. */
  keys: string[];
  dead: DeadValue[];
}

/** Many releases share one pulled chart. */
const pulledOutlines = memoized<BuildContext['repo'], Map<string, ChartOutline>>(() => new Map());

function outlineOf(context: BuildContext, release: Release): ChartOutline {
  if (typeof release.chart === 'string') return outlineChart(filesOf(context, release), false);
  return cached(pulledOutlines(context.repo), release.chart.digest, () =>
    outlineChart(filesOf(context, release)),
  );
}

function keysIn(value: unknown, above: string[] = []): string[] {
  return entriesAt(value).flatMap(([key, inner]) => [
    formatFieldPath([...above, key]),
    ...keysIn(inner, [...above, key]),
  ]);
}

/** A key may exist only to hold an anchor, on its line or in its block. */
function holdsAnchor(text: string, line: number): boolean {
  const [first = '', ...rest] = text.split('\n').slice(line - 1);
  const column = first.search(/\S/);
  const end = rest.findIndex((one) => /^\s*[^\s#-]/.test(one) && one.search(/\S/) <= column);
  const block = [first, ...rest.slice(0, end < 0 ? undefined : end)];
  return block.some((one) => /[:-] +&[\w-]+(?:\s|$)/.test(one));
}

async function deadIn(
  context: BuildContext,
  release: Release,
  isThorough: boolean,
  limit: LimitFunction,
): Promise<ReleaseValues> {
  const { unit, locator } = context;
  const outline = outlineOf(context, release);
  const values = mergeLayers(locator.top(unit), release.layers);
  const suspects = suspectsIn(values.value, outline, isThorough);
  const paths = suspects.map(({ path }) => path);
  const idle = new Set(
    paths.length > 0 ? await limit(() => idlePaths(context, release, paths)) : [],
  );
  const dead: DeadValue[] = [];
  for (const { path, meant, isMisspelt } of suspects.filter((one) => idle.has(one.path))) {
    const place = await locator.place(values, path);
    if (holdsAnchor(locator.files.text(place.file) ?? '', place.line)) continue;
    const { name, version } = outline.subcharts.get(path[0] ?? '') ?? outline;
    dead.push({
      ...place,
      key: formatFieldPath(path),
      value: digest(JSON.stringify(field(values.value, ...path))),
      chart: name,
      version,
      meant: meant && formatFieldPath(meant),
      isMisspelt,
    });
  }
  const charts = [...outline.subcharts.values(), outline];
  return {
    name: release.source.releaseName,
    versions: Object.fromEntries(charts.map(({ name, version }) => [name, version])),
    keys: isThorough ? keysIn(values.value) : [],
    dead,
  };
}

/** Without `isThorough`, only misspelt keys are looked for, so Helm seldom runs. */
export async function findDeadValues(
  context: BuildContext,
  plan: Plan,
  isThorough: boolean,
  limit: LimitFunction,
): Promise<ReleaseValues[]> {
  const found: ReleaseValues[] = [];
  for (const release of releasesOf(context, plan)) {
    found.push(await deadIn(context, release, isThorough, limit));
  }
  return found;
}
