import { entriesAt } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { quoted } from '../ingress/formats.js';
import { annotationPath, isKind } from '../reading.js';
import type { Diagnostic, Rule } from '../rule.js';
import { canonicalKey, IDLE_KEYS, KEYS, PREFIX } from '../traefik-annotations.js';

type Fault = Pick<Diagnostic, 'message' | 'fix' | 'isUnproven'>;
/** The first part of the keys that Traefik reads on a kind of object. */
type Section = 'router.' | 'service.';

const DROPPED = {
  'router.': 'Traefik drops every route of the Ingress',
  'service.': 'Traefik drops every route to the Service',
};

function unknownKey(annotation: string, section: Section): Fault {
  const key = canonicalKey(annotation);
  const guess = KEYS.has(section + key) ? section + key : nearest(key, KEYS.keys());
  const effect =
    key.startsWith(section) && !IDLE_KEYS.test(key) ? DROPPED[section] : 'it has no effect';
  return {
    message: `${annotation} is not a Traefik annotation, so ${effect}`,
    fix: guess && `Did you mean ${PREFIX}${guess}?`,
  };
}

function faultOf(annotation: string, value: unknown, section: Section): Fault | undefined {
  const key = canonicalKey(annotation);
  const type = KEYS.get(key);
  if (!key.startsWith(section)) {
    // `commonAnnotations` puts an Ingress's annotations on its Service too, where they do no harm.
    if (section === 'service.') return undefined;
    if (type === undefined) return unknownKey(annotation, section);
    const message = `${annotation} has no effect on an Ingress`;
    return { message, fix: 'Move it to the Service.', isUnproven: true };
  }
  if (type === undefined) return unknownKey(annotation, section);
  // Any other type is the API server's to refuse.
  const text = value ?? '';
  if (typeof text !== 'string' || type.fits(text)) return undefined;
  return {
    message: `${annotation} is ${quoted(text)}, so ${type.otherwise ?? DROPPED[section]}`,
    fix: `Make it ${type.rule}.`,
  };
}

const listed = (section: Section): string =>
  [...KEYS.keys()]
    .filter((key) => key.startsWith(section))
    .map((key) => `\`${key}\``)
    .join(', ');

export const unknownTraefikAnnotation: Rule = {
  id: 'unknown-traefik-annotation',
  severity: 'error',
  summary: 'A Traefik annotation has an unknown key, or a value that Traefik cannot parse.',
  explanation: `The API server accepts any annotation. Traefik does not: one bad \`router.*\` annotation drops every
route of its Ingress, and one bad \`service.*\` annotation every route to its Service. They answer 404.
Other keys under \`${PREFIX}\`, such as those of Traefik 1, silently do nothing. A
\`service.*\` annotation on an Ingress does nothing either, and is a warning.

Traefik 3.7 reads these keys, in any case:

| On | Keys |
| --- | --- |
| Ingress | ${listed('router.')} |
| Service | ${listed('service.')} |`,
  remedy: 'Correct the annotation, or remove it.',
  check: ({ resources }) =>
    resources.flatMap((subject) => {
      const { resource } = subject;
      if (!isKind(resource, 'Ingress') && !isKind(resource, 'Service')) return [];
      const section = resource.kind === 'Ingress' ? 'router.' : 'service.';
      return entriesAt(resource, 'metadata', 'annotations').flatMap(([annotation, value]) => {
        const fault = annotation.startsWith(PREFIX) && faultOf(annotation, value, section);
        return fault ? { subject, path: annotationPath(annotation), ...fault } : [];
      });
    }),
};
