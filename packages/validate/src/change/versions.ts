// The chart and image versions that a change moves. It needs no build beyond those of the checks.
import { posix } from 'node:path';
import { compareText, groupBy } from '@ws-shared/collections';
import { listAt, field } from '@ws-shared/manifests';
import { isBuilt, readChartFile, type Unit, type Workspace } from '@ws-shared/workspace';
import type { Reached, Sides } from './change.js';
import type { VersionChange } from './model.js';

type Named = [name: string, version: string];
type Move = Omit<VersionChange, 'kind' | 'units'>;

function chartsOf(workspace: Workspace, unit: Unit): Named[] {
  const { source } = unit;
  const { remotes, folders } = workspace.inputs(unit);
  const local = folders.flatMap(({ path }) => {
    const chart = readChartFile(workspace.repo, posix.join(path, 'Chart.yaml'));
    // A wrapper often has the name of the chart that it wraps, and a version that nobody moves.
    const dependencies = listAt(chart, 'dependencies');
    const isWrapper = dependencies.some((one) => field(one, 'name') === field(chart, 'name'));
    return isWrapper ? dependencies : [chart, ...dependencies];
  });
  const remote = [source.kind === 'helm' && source.chart, ...remotes.map(({ chart }) => chart)];
  return [...remote, ...local].flatMap((chart): Named[] => {
    const [name, version] = [field(chart, 'name'), field(chart, 'version')];
    return typeof name === 'string' ? [[name, `${version ?? 'latest'}`]] : [];
  });
}

function imagesOf(workspace: Workspace, unit: Unit): Named[] {
  return workspace.output(unit).images.map((image) => {
    const [, name = image, tag, digest] = /^(.*?)(?::([^:/@]+))?(@.*)?$/.exec(image) ?? [];
    return [name, (tag ?? '') + (digest ?? '') || 'latest'];
  });
}

function moves(old: readonly Named[], now: readonly Named[]): Move[] {
  const only = (name: string, side: readonly Named[], other: readonly Named[]): string[] => [
    ...new Set(
      side
        .filter(
          (one) => one[0] === name && !other.some((two) => two[0] === name && two[1] === one[1]),
        )
        .map(([, version]) => version),
    ),
  ];
  const all = (name: string, side: readonly Named[]): string[] => only(name, side, []);
  return [...new Set([...now, ...old].map(([name]) => name))].flatMap((name) => {
    const [gone, come] = [only(name, old, now), only(name, now, old)];
    if (gone.length + come.length === 0) return [];
    const before = (gone.length > 0 ? gone : all(name, old)).join(', ') || null;
    return { name, before, after: (come.length > 0 ? come : all(name, now)).join(', ') || null };
  });
}

/** An image that moves to another registry is one move, with its whole reference on each side. */
function acrossRegistries(all: readonly Move[]): Move[] {
  return [...groupBy(all, ({ name }) => posix.basename(name))].flatMap(([name, group]) => {
    const gone = group.find(({ after }) => after === null);
    const come = group.find(({ before }) => before === null);
    if (!gone || !come || group.length > 2) return group;
    return { name, before: `${gone.name}:${gone.before}`, after: `${come.name}:${come.after}` };
  });
}

/** Units that make the same move share an entry. Charts come first. */
export async function versionChanges(
  { before, after }: Sides,
  reached: readonly Reached[],
): Promise<VersionChange[]> {
  const pairs = reached.flatMap((one) =>
    one.before && one.after ? { old: one.before, now: one.after } : [],
  );
  await Promise.all([
    before.load(pairs.map(({ old }) => old)),
    after.load(pairs.map(({ now }) => now)),
  ]);
  const all = pairs.flatMap(({ old, now }) => {
    const [was, is] = [before.output(old), after.output(now)];
    const isComparable = isBuilt(was) && isBuilt(is) && was.unseen.length === is.unseen.length;
    const charts = moves(chartsOf(before, old), chartsOf(after, now));
    const images = isComparable ? moves(imagesOf(before, old), imagesOf(after, now)) : [];
    return [
      ...charts.map((move) => ({ kind: 'chart' as const, ...move, unit: now.id })),
      ...acrossRegistries(images).map((move) => ({
        kind: 'image' as const,
        ...move,
        unit: now.id,
      })),
    ];
  });
  const groups = groupBy(all, (one) => JSON.stringify({ ...one, unit: undefined }));
  return [...groups.values()]
    .map((group) => {
      const [{ kind, name, before: from, after: to }] = group;
      return { kind, name, before: from, after: to, units: group.map(({ unit }) => unit) };
    })
    .sort((a, b) => compareText(a.kind, b.kind) || compareText(a.name, b.name));
}
