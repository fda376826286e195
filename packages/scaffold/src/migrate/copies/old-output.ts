// The values that make the shared chart give what the old chart gave for the same release.
import { renderValues } from '@ws-shared/core';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { isIngress } from '@ws-shared/core/transform';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { releaseEntries, type Release } from '../../overlays/releases.js';
import { withValueAt } from '../../yaml/index.js';
import { giveUp, type Setting } from '../model.js';
import { ingressDifference } from '../verify/compare.js';

type Value = [path: FieldPath, value: unknown];

const SUFFIX = ['domains', 'localDomainSuffix'];

/** All that the two charts are known to read differently, as the old Ingress has it. */
function valuesOf(old: Resource, now: Resource): Value[] {
  const annotation = (key: string): string => textAt(old, 'metadata', 'annotations', key) ?? '';
  const port = field(old, 'spec', 'rules', 0, 'http', 'paths', 0, 'backend', 'service', 'port');
  const added = (map: string): Value[] =>
    entriesAt(now, 'metadata', map)
      .filter(([key]) => field(old, 'metadata', map, key) === undefined)
      .map(([key]) => [[map, key], null]);
  const values: Value[] = [
    [['service', 'port', 'name'], textAt(port, 'name')],
    [['tls', 'enabled'], listAt(old, 'spec', 'tls').length > 0],
    [['tls', 'secretName'], textAt(old, 'spec', 'tls', 0, 'secretName')],
    [['traefik', 'router', 'entrypoints'], annotation(ANNOTATIONS.entrypoints)],
    [['traefik', 'router', 'tls'], annotation(ANNOTATIONS.routerTls) === 'true' || ''],
    ...added('annotations'),
    ...added('labels'),
  ];
  return values.filter(([, value]) => value !== undefined);
}

/** `built` is the old chart's output, and `defaults` its values.yaml. No value is written needlessly. */
export function keepOldOutput(
  release: Release,
  built: readonly Resource[],
  defaults: unknown,
): Setting[] {
  // The old chart had a suffix for a release that names none.
  const suffix = field(release.values, ...SUFFIX) == null ? field(defaults, ...SUFFIX) : undefined;
  const root = suffix ? withValueAt(release.values, SUFFIX, suffix) : release.values;
  const [problem] = renderValues(root, release).problems;
  if (problem) {
    giveUp(
      `the shared chart refuses its values: ${problem.message}`,
      problem.fix ?? 'Correct them.',
    );
  }

  const ofEntries = releaseEntries(release).flatMap((entry, index): Value[] => {
    const render = (values: readonly Value[]): Resource | undefined => {
      const edited = values.reduce((it, [path, value]) => withValueAt(it, path, value), entry);
      return renderValues(withValueAt(root, ['ingresses'], [edited]), release).resources.find(
        isIngress,
      );
    };
    const now = render([]);
    const old = built.find(
      ({ kind, metadata }) =>
        kind === now?.kind &&
        metadata?.name === now.metadata?.name &&
        metadata?.namespace === now.metadata?.namespace,
    );
    if (now === undefined || old === undefined) return [];
    const keepsOutput = (values: readonly Value[]): boolean => {
      const ingress = render(values);
      return ingress !== undefined && ingressDifference(old, ingress) === undefined;
    };
    let needed = valuesOf(old, now);
    for (const value of needed) {
      const rest = needed.filter((other) => other !== value);
      if (keepsOutput(rest)) needed = rest;
    }
    // What no value can keep is reported by the builds that follow.
    return needed.map(([path, value]) => [['ingresses', index, ...path], value]);
  });
  const { file, path: layer } = release.entriesLayer;
  const values: Value[] = suffix ? [[SUFFIX, suffix], ...ofEntries] : ofEntries;
  return values.map(([path, value]) => ({ file, path: [...layer, ...path], value }));
}
