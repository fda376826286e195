import {
  ANNOTATION_KEYS,
  ANNOTATION_PREFIX as PREFIX,
  faultsOf,
  isAssumed,
  isKind,
  traefikAnnotations,
  traefiksOf,
} from '@ws-shared/routing';
import { annotationPath } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

const listed = (section: string): string =>
  [...ANNOTATION_KEYS.keys()]
    .filter((key) => key.startsWith(section))
    .map((key) => `\`${key}\``)
    .join(', ');

export const unknownTraefikAnnotation: Rule = {
  id: 'unknown-traefik-annotation',
  severity: 'error',
  summary: 'A Traefik annotation has an unknown key, or a value that Traefik cannot parse.',
  explanation: `The API server accepts any annotation, but Traefik does not. One bad \`router.*\` annotation makes
Traefik drop every route of that Ingress, and one bad \`service.*\` annotation makes it drop every
route to that Service. Those routes answer 404.

Other keys under \`${PREFIX}\`, such as those of Traefik 1, silently do nothing. A \`service.*\`
annotation on an Ingress does nothing either, and is a warning.

Traefik 3.7 reads the following keys, in upper or lower case. An older Traefik drops the routes if
they use a key that was added in a later version.

| On | Keys |
| --- | --- |
| Ingress | ${listed('router.')} |
| Service | ${listed('service.')} |`,
  remedy: 'Correct the annotation, or remove it.',
  check(snapshot) {
    const unreadable = [...faultsOf(snapshot)].filter(
      ([{ code }]) => code === 'unreadable-annotation',
    );
    const dropped = new Map(
      unreadable.map(([fault, routes]) => [fault.subject, { fault, routes }]),
    );
    const [first] = traefiksOf(snapshot);
    return snapshot.resources.flatMap((subject) => {
      const { resource } = subject;
      if (!isKind(resource, 'Ingress') && !isKind(resource, 'Service')) return [];
      const { routes, fault } = dropped.get(subject) ?? {};
      const traefik = routes?.[0]?.traefik ?? first;
      const inAnyVersion = traefikAnnotations(resource).problems.map(
        ({ annotation }) => annotation,
      );
      return traefikAnnotations(resource, traefik).problems.flatMap(
        ({ annotation, effect, message, fix }): DraftFinding | [] => {
          const isByVersion = !inAnyVersion.includes(annotation);
          // Where no route is dropped for it, another Traefik or controller reads the object.
          if (isByVersion && fault === undefined) return [];
          const isUnproven =
            effect === 'misplaced' || (isByVersion && traefik && isAssumed(traefik, 'version'));
          const takesDown = effect === 'drops' ? routes : undefined;
          return {
            subject,
            path: annotationPath(annotation),
            message,
            fix,
            takesDown,
            ...(isUnproven && { isUnproven }),
          };
        },
      );
    });
  },
};
