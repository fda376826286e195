import { memoized } from '@ws-shared/collections';
import type { Resource } from '@ws-shared/manifests';
import { formatFieldPath, nearest, type FieldPath, type Problem } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import { quoted } from '../ingress/formats.js';
import { metadataProblems } from '../ingress/metadata.js';
import { shapeProblems } from '../ingress/shape.js';
import { specProblems } from '../ingress/spec.js';
import { removedIn } from '../removed-versions.js';
import type { Rule } from '../rule.js';

/** A custom resource's group has a dot in it, and may not be Kubernetes' own. */
const BUILT_IN_API = /^(?:[^.]*$|networking\.k8s\.io(?:\/|$))/i;

function ancestry(path: FieldPath = []): string[] {
  return path.map((_, index) => formatFieldPath(path.slice(0, index + 1)));
}

/** Whether the kind is `Ingress` or a misspelling of it, such as `ingress`. */
function readsAsIngress(kind: string): boolean {
  return nearest(kind.normalize('NFKC'), ['Ingress']) !== undefined;
}

/** The problems of an object that is meant as an Ingress, but whose kind or version no API serves. */
function typeProblems({ kind, apiVersion }: Resource): Problem[] {
  if (!BUILT_IN_API.test(apiVersion) || !readsAsIngress(kind)) return [];
  const wrong = (key: string, given: string, right: string): Problem[] => [
    {
      path: [key],
      message: `must be ${right}, but is ${quoted(given)}`,
      fix: `Write "${key}: ${right}".`,
    },
  ];
  if (kind !== 'Ingress') return wrong('kind', kind, 'Ingress');
  if (removedIn({ apiVersion, kind })) return [];
  return wrong('apiVersion', apiVersion, 'networking.k8s.io/v1');
}

const ingressProblems = memoized((resource: Resource): Problem[] => {
  const misshapen = shapeProblems(resource);
  // A field of the wrong type reads as absent, which must not give a second finding.
  const reported = new Set(misshapen.map(({ path }) => ancestry(path).at(-1)));
  const invalid = [...metadataProblems(resource.metadata), ...specProblems(resource)];
  return misshapen.concat(
    invalid.filter(({ path }) => !ancestry(path).some((step) => reported.has(step))),
  );
});

function problemsOf(resource: Resource): Problem[] {
  return isKind(resource, 'Ingress') ? ingressProblems(resource) : typeProblems(resource);
}

export const invalidIngress: Rule = {
  id: 'invalid-ingress',
  severity: 'error',
  summary: 'The API server would refuse an Ingress.',
  explanation: `kustomize and Helm build such an Ingress without complaint, and then the sync fails. The rule
reports exactly what kube-apiserver 1.34 refuses when it creates an Ingress with strict field
validation:

- a misspelt \`kind\` or \`apiVersion\`;
- unknown fields, and values of the wrong type, such as an annotation \`true\` without quotes;
- invalid names, labels, annotation keys, finalizers and owner references;
- a host that has capital letters, a port or a misplaced \`*\`, or that is an IP address;
- a missing \`pathType\`, a relative path, and \`//\`, \`/./\`, \`/../\` or \`%2f\` in a Prefix or Exact path;
- a backend that has both or neither of \`service\` and \`resource\`, and a port that has both or
  neither of \`name\` and \`number\`;
- a \`kubernetes.io/ingress.class\` annotation that differs from \`ingressClassName\`.

An odd value that the API server accepts is not reported, such as a host with 64 characters between
two dots.`,
  remedy: 'Correct the field as the message says.',
  isRefusal: true,
  check: ({ resources }) =>
    resources.flatMap((subject) =>
      problemsOf(subject.resource).map(({ path = [], message, fix }) => ({
        subject,
        path,
        message: `${formatFieldPath(path)} ${message}`,
        fix,
      })),
    ),
};
