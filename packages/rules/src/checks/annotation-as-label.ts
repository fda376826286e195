import { ANNOTATIONS } from '@ws-shared/core/naming';
import { entriesAt, field } from '@ws-shared/manifests';
import { ANNOTATION_PREFIX } from '@ws-shared/routing';
import { objectsOfKind } from '@ws-shared/routing/snapshot';
import { annotationPath } from '../reading.js';
import type { Rule } from '../rule.js';

const ISSUERS: readonly string[] = [ANNOTATIONS.clusterIssuer, ANNOTATIONS.issuer];

/** The program that looks for this key among the annotations of an object of this kind. */
function readerOf(kind: string, key: string): string | undefined {
  if (kind !== 'Service' && ISSUERS.includes(key)) return 'cert-manager';
  const section = kind === 'Service' ? 'service.' : 'router.';
  return kind !== 'Gateway' && key.startsWith(ANNOTATION_PREFIX + section) ? 'Traefik' : undefined;
}

export const annotationAsLabel: Rule = {
  id: 'annotation-as-label',
  severity: 'warning',
  summary: 'An annotation for Traefik or cert-manager is written under labels.',
  explanation: `The API server accepts a label such as \`cert-manager.io/cluster-issuer\`, but cert-manager and
Traefik read their settings only from annotations. As a result no certificate is issued, or the
route goes without its setting.

The rule looks at Ingresses, Gateways and Services. It does not report a label if the object also
has the annotation.`,
  remedy: 'Move it to metadata.annotations.',
  check: (snapshot) =>
    ['Ingress', 'Gateway', 'Service'].flatMap((kind) =>
      objectsOfKind(snapshot, kind).flatMap((subject) =>
        entriesAt(subject.resource, 'metadata', 'labels').flatMap(([key]) => {
          const reader = readerOf(kind, key);
          if (!reader || field(subject.resource, ...annotationPath(key)) !== undefined) return [];
          const message = `${key} is a label here, but ${reader} reads it only as an annotation`;
          return { subject, path: ['metadata', 'labels', key], message };
        }),
      ),
    ),
};
