import type { Deployed } from '@ws-shared/routing/snapshot';
import { checkoutsOf, followers, type Checkout } from '../components.js';
import { nameOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

const VERSION_OR_COMMIT =
  /^(?:(?:[\w/-]*[-/])?v?\d+\.\d+\.\d+(?:[-+].*)?|v\d+(?:\.\d+)?|[0-9a-f]{40})$/;

/** The version or commit that the manifest names for it, if any. */
function writtenPin({ resource, components }: Deployed, checkout: Checkout): string | undefined {
  const written = components?.branch?.written.filter(
    (other) => other.kind === resource.kind && nameOf(other) === nameOf(resource),
  );
  const pin = written
    ?.flatMap(checkoutsOf)
    .find(
      ({ repository, revisionPath }) =>
        repository === checkout.repository && `${revisionPath}` === `${checkout.revisionPath}`,
    )?.revision;
  const isPin = typeof pin === 'string' && pin !== checkout.revision && VERSION_OR_COMMIT.test(pin);
  return isPin ? pin : undefined;
}

/** The checkouts that follow the branch, without the ones that a patch has set back. */
function onBranch({ resource, components }: Deployed): Checkout[] {
  const rewritten = checkoutsOf(resource).filter(({ isRewritten }) => isRewritten);
  const branches = components?.branch?.revisions ?? [];
  const known = rewritten.filter(({ revision }) => branches.includes(String(revision)));
  if (known.length > 0) return known;
  // The branch comes from somewhere that is not read, such as an inline patch.
  return rewritten.filter(({ revision }) => !VERSION_OR_COMMIT.test(String(revision)));
}

function overwritesOf(subject: Deployed): DraftFinding[] {
  const rewritten = onBranch(subject);
  const own = rewritten.find((checkout) => !checkout.isPackage && !writtenPin(subject, checkout));
  const faultOf = (checkout: Checkout): string | undefined => {
    const pin = writtenPin(subject, checkout);
    if (checkout.isPackage) return `the version of the package from ${checkout.repository}`;
    if (pin !== undefined) return `${pin}, the pinned revision of ${checkout.repository}`;
    if (checkout.repository === own?.repository || checkout.revision !== own?.revision) {
      return undefined;
    }
    return `the revisions of two repositories, ${own?.repository} and ${checkout.repository}`;
  };
  return rewritten.flatMap((checkout) => {
    const fault = faultOf(checkout);
    if (fault === undefined) return [];
    const message = `the branch ${String(checkout.revision)} overwrites ${fault}`;
    return { subject, path: checkout.revisionPath, message };
  });
}

export const branchOverwrite: Rule = {
  id: 'branch-overwrite',
  severity: 'error',
  summary: "The branch component overwrites a package's version or another repository's revision.",
  explanation: `The argocd-branch-targetrevision component writes your branch into every git generator, and into
every source that has a \`path\` or a \`ref\`. It does not touch a plain \`chart\` source, but it cannot
tell your repository from someone else's. Argo CD then fails to find the branch there, or deploys
someone else's branch of the same name.

The rule reports it when the branch is written into:

- an \`oci://\` source, or a \`chart\` source that also has a \`path\` or \`ref\`;
- a source that its manifest pins to a version or a full commit;
- sources or generators of one object that are in different repositories.

A revision that a patch of the overlay sets back is not reported.`,
  remedy:
    'Set that revision back with a patch in the overlay, which runs after the component. If it is meant to follow the branch, add the annotation ws-shared/ignore: branch-overwrite.',
  check: ({ resources }) => followers(resources).flatMap(overwritesOf),
};
