import { SSO_ANNOTATION } from '@ws-shared/core/naming';
import { readManagedSettings, SETTINGS_NAME, transformResource } from '@ws-shared/core/transform';
import { isResource, resourceId } from '@ws-shared/manifests';
import { formatFieldPath, type Problem } from '@ws-shared/problems';
import type { Failure } from './places.js';

const INGRESS = 'ingress-management';
const BRANCH = 'argocd-branch-targetrevision';
const GENERATE = 'Run "ws-shared generate", which writes it from the overlay\'s environment.';
// `generate` leaves a hand-written ConfigMap as it is.
const CORRECT = 'Correct the ConfigMap, or remove it and run "ws-shared generate".';

const COMPLAINTS: [component: string, RegExp, message: string, fix: string][] = [
  [INGRESS, /nothing selected by/, 'needs the ConfigMap ingress-environment-config', GENERATE],
  [
    INGRESS,
    /fieldPath `data\.(\w+)` is missing/,
    'needs $1 in the ConfigMap ingress-environment-config',
    CORRECT,
  ],
  [
    INGRESS,
    /(\w+) in ingress-environment-config must not be empty/,
    'needs a value for $1 in the ConfigMap ingress-environment-config',
    CORRECT,
  ],
  [
    INGRESS,
    /a host of a managed Ingress is not (.*?(?:host name|Suffix))/,
    'met a managed Ingress with a host that is not $1',
    'Write a bare host such as "app", or a placeholder with at most four labels such as "api.app.placeholder.local".',
  ],
  [
    INGRESS,
    /for single sign-on/,
    'met a managed Ingress that asks for single sign-on in a way that it does not know',
    `Give it the annotation ${SSO_ANNOTATION}: "true".`,
  ],
  [
    INGRESS,
    /must be true or false/,
    'needs tlsEnabled in ingress-environment-config to be "true" or "false"',
    CORRECT,
  ],
  [
    INGRESS,
    /\/spec\/rules\/0/,
    'met a managed Ingress without rules',
    'Give it a rule with a bare host such as "app", or remove its label.',
  ],
  [
    INGRESS,
    /\/spec\/tls\/0/,
    'met a managed Ingress whose spec.tls is not a list',
    'Remove spec.tls from it.',
  ],
  [
    BRANCH,
    /nothing selected by|fieldPath `data\.targetRevision` is missing/,
    `needs the ConfigMap ${BRANCH}, with data.targetRevision`,
    'Add it to the overlay, for example with a configMapGenerator.',
  ],
  [
    BRANCH,
    /nonexistent key: sources?\b/,
    'met a labelled Application whose strategy label does not fit its sources',
    `Give the label ${BRANCH}-strategy: multisource to exactly those that have "sources".`,
  ],
];

const ABOUT_AN_INGRESS = /a host of a managed Ingress|for single sign-on|ssoMiddleware in/;

/** kustomize does not say which Ingress it refused, but `transform` refuses the same manifests. */
function refusedManifests(failure: Failure): Problem[] {
  const objects = failure.inputs.files
    .filter(({ role }) => role === 'resource')
    .flatMap(({ path: file }) =>
      failure
        .parse(file)
        .documents.flatMap((value, document) =>
          isResource(value) ? { file, document, value } : [],
        ),
    );
  const [settings, second] = objects.filter(({ value }) => value.metadata?.name === SETTINGS_NAME);
  const read = second ? undefined : readManagedSettings(settings?.value.data);
  if (read === undefined) return [];
  return objects.flatMap(({ file, document, value }) =>
    transformResource(value, read).problems.map(({ path = [], message, fix }) => ({
      ...failure.at({ file, field: path }, document),
      message: `the ${INGRESS} component refuses ${resourceId(value)}: ${formatFieldPath(path)} ${message}`,
      fix,
    })),
  );
}

/** A failure inside a shared component is the fault of the overlay that uses it, and is shown there. */
export function componentProblems(failure: Failure): Problem[] {
  const { current, inputs, stderr } = failure;
  const use = inputs.kustomizations
    .flatMap(({ edges }) => edges)
    .find(({ path }) => path === current);
  const refused = ABOUT_AN_INGRESS.test(stderr) ? refusedManifests(failure) : [];
  if (refused.length > 0) return refused;
  for (const [component, complaint, message, fix] of COMPLAINTS) {
    const match = complaint.exec(stderr);
    if (!use || !match || !current.endsWith(`kustomize/components/${component}`)) continue;
    const words = message.replace('$1', match[1] ?? '');
    return [{ ...failure.at(use), message: `the ${component} component ${words}`, fix }];
  }
  return [];
}
