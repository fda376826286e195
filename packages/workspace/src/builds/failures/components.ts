import type { Problem } from '@ws-shared/problems';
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

/** A failure inside a shared component is the fault of the overlay that uses it, and is shown there. */
export function componentProblems(failure: Failure): Problem[] {
  const { current, inputs, stderr } = failure;
  const use = inputs.kustomizations
    .flatMap(({ edges }) => edges)
    .find(({ path }) => path === current);
  for (const [component, complaint, message, fix] of COMPLAINTS) {
    const match = complaint.exec(stderr);
    if (!use || !match || !current.endsWith(`kustomize/components/${component}`)) continue;
    const words = message.replace('$1', match[1] ?? '');
    return [{ ...failure.at(use), message: `the ${component} component ${words}`, fix }];
  }
  return [];
}
