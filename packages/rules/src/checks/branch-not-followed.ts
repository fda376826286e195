import { listAt, textAt } from '@ws-shared/manifests';
import type { Deployed } from '@ws-shared/routing/snapshot';
import {
  BRANCH_LABEL,
  checkoutsOf,
  followers,
  labelOf,
  SOURCE_TYPE_LABEL,
  STRATEGY_LABEL,
  type Checkout,
} from '../components.js';
import type { DraftFinding, Rule } from '../rule.js';

const PARAMETER = 'feature_branch';

function hasParameter({ value }: Checkout): boolean {
  return listAt(value, 'helm', 'parameters').some((item) => textAt(item, 'name') === PARAMETER);
}

/** A label with nothing to act on leaves no old revision behind, so its finding is unproven. */
function idleLabels(subject: Deployed): DraftFinding[] {
  const checkouts = checkoutsOf(subject.resource);
  const atLabel = (key: string, message: string, fix: string): DraftFinding[] => [
    { subject, path: ['metadata', 'labels', key], message, fix, isUnproven: true },
  ];

  if (labelOf(subject.resource, SOURCE_TYPE_LABEL) === 'helm') {
    if (checkouts.some(hasParameter)) return [];
    const message = `no source has the Helm parameter ${PARAMETER} that this label asks to set`;
    return atLabel(SOURCE_TYPE_LABEL, message, 'Add the parameter, or remove the label.');
  }

  if (checkouts.some(({ isPackage, isRewritten }) => !isPackage || isRewritten)) return [];
  const message = 'no source can follow the branch, because a chart keeps its version';
  return atLabel(BRANCH_LABEL, message, 'Remove the label.');
}

function missedSources(subject: Deployed): DraftFinding[] {
  return checkoutsOf(subject.resource).flatMap(
    ({ isPackage, isRewritten, revision, revisionPath: path, repository }) => {
      if (isRewritten && typeof revision !== 'string') {
        const message = `the revision of ${repository} is not text after the component`;
        return { subject, path, message, fix: 'Write a targetRevision in the manifest.' };
      }
      if (isPackage || isRewritten) return [];
      return { subject, path, message: `the source ${repository} does not follow the branch` };
    },
  );
}

export const branchNotFollowed: Rule = {
  id: 'branch-not-followed',
  severity: 'error',
  summary: 'An Application is labelled to follow a branch, but the component misses a part of it.',
  explanation: `The argocd-branch-targetrevision component misses two kinds of source. The build succeeds, and Argo
CD goes on deploying their old revision:

- a git source with neither \`path\` nor \`ref\`;
- the \`sources\` of an object that also has \`source\`, unless it has the label
  \`${STRATEGY_LABEL}: multisource\`.

The rule also reports a branch whose name looks like a number, such as \`1.10\`, in a source that had
no \`targetRevision\`. The component writes it there as a number, and not as text.

The finding is a warning if a label has nothing to act on. That is the case for
\`${SOURCE_TYPE_LABEL}: helm\` without a Helm parameter \`${PARAMETER}\`, and for an object that has
only chart sources.`,
  remedy: `Give the source a path ("." for the top folder), and label an object that has sources with ${STRATEGY_LABEL}: multisource.`,
  check: ({ resources }) =>
    followers(resources).flatMap((subject) => [...idleLabels(subject), ...missedSources(subject)]),
};
