import { entriesAt, field, listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { withValueAt } from '../../yaml/index.js';
import { giveUp, type Built } from '../model.js';

const HASH_SUFFIX = /-[2456789bcdfghkmt]{10}$/;

function referencesOf(ingress: Resource): [kind: string, FieldPath][] {
  const backends = listAt(ingress, 'spec', 'rules').flatMap((rule, at) =>
    listAt(rule, 'http', 'paths').map((_, index) => [
      'rules',
      at,
      'http',
      'paths',
      index,
      'backend',
    ]),
  );
  return [
    ['Ingress', ['metadata', 'name']],
    ['Secret', ['spec', 'tls', 0, 'secretName']],
    ...[...backends, ['defaultBackend']].map((path): [string, FieldPath] => [
      'Service',
      ['spec', ...path, 'service', 'name'],
    ]),
  ];
}

/** A built Ingress without what its overlay does to every resource, and will do to the chart's too. */
export function beforeOverlay(built: Resource, overlay: unknown, siblings: Built): Resource {
  let ingress: unknown = built;
  const prefix = textAt(overlay, 'namePrefix') ?? '';
  const suffix = textAt(overlay, 'nameSuffix') ?? '';
  for (const [kind, path] of referencesOf(built)) {
    const name = textAt(built, ...path);
    const target = siblings.named(kind, name ?? '')[0];
    if (name === undefined || target === undefined) continue;
    if (kind === 'Secret' && HASH_SUFFIX.test(name)) {
      giveUp(
        `the name of ${resourceId(target)} changes with its content`,
        'Move its secretGenerator beside the manifest.',
      );
    }
    ingress = withValueAt(ingress, path, name.slice(prefix.length, name.length - suffix.length));
  }
  const common = {
    labels: [
      ...entriesAt(overlay, 'commonLabels'),
      ...listAt(overlay, 'labels').flatMap((item) => entriesAt(item, 'pairs')),
    ],
    annotations: entriesAt(overlay, 'commonAnnotations'),
  };
  for (const [map, pairs] of Object.entries(common)) {
    for (const [key] of pairs) {
      const path = ['metadata', map, key];
      if (field(ingress, ...path) !== undefined) ingress = withValueAt(ingress, path, undefined);
    }
  }
  return ingress as Resource;
}
