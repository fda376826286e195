import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isIngress } from '@ws-shared/core/transform';
import { nearest } from '@ws-shared/problems';
import type { Deployed } from '@ws-shared/routing/snapshot';
import {
  BRANCH_LABEL,
  isApplication,
  labelOf,
  SOURCE_TYPE_LABEL,
  STRATEGY_LABEL,
} from '../components.js';
import type { DraftFinding, Rule } from '../rule.js';

function checkLabel(subject: Deployed, key: string, allowed: string[]): DraftFinding[] {
  const value = labelOf(subject.resource, key);
  if (value === undefined || allowed.some((choice) => choice === value)) return [];
  const choices = allowed.map((choice) => `"${choice}"`).join(' or ');
  return [
    {
      subject,
      path: ['metadata', 'labels', key],
      message: `the label ${key} must be ${choices}, but is ${JSON.stringify(value)}`,
      fix: `Write ${choices}, in quotes, or remove the label.`,
    },
  ];
}

function checkApplication(subject: Deployed): DraftFinding[] {
  const { resource } = subject;
  // Teams use this key for their own ends too, so only a near miss of `helm` is reported.
  const meansHelm =
    labelOf(resource, BRANCH_LABEL) === 'true' &&
    nearest(String(labelOf(resource, SOURCE_TYPE_LABEL)), ['helm']) !== undefined;
  return [
    ...checkLabel(subject, BRANCH_LABEL, ['true', 'false']),
    ...checkLabel(subject, STRATEGY_LABEL, ['multisource']),
    ...(meansHelm ? checkLabel(subject, SOURCE_TYPE_LABEL, ['helm']) : []),
  ];
}

export const componentLabel: Rule = {
  id: 'component-label',
  severity: 'error',
  summary: 'A label that switches a shared component on has a value that it does not know.',
  explanation: `The shared components select objects by the exact value of a label. With a value such as \`"True"\` or
\`"yes"\`, the build succeeds, but the component does not change the object.

| Label | Known values |
| --- | --- |
| \`${MANAGED_LABEL}\` | \`"true"\`, \`"false"\` |
| \`${BRANCH_LABEL}\` | \`"true"\`, \`"false"\` |
| \`${STRATEGY_LABEL}\` | \`multisource\` |
| \`${SOURCE_TYPE_LABEL}\` | Any value. Only a misspelling of \`helm\` is reported. |`,
  remedy: 'Use one of the known values, in quotes, or remove the label.',
  check: ({ resources }) =>
    resources.flatMap((subject) => {
      if (isIngress(subject.resource)) return checkLabel(subject, MANAGED_LABEL, ['true', 'false']);
      return isApplication(subject.resource) ? checkApplication(subject) : [];
    }),
};
