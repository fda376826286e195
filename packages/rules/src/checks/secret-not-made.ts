import { field, textAt } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing';
import {
  lookUp,
  objectsOfKind,
  podTemplatesIn,
  type Deployed,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { needsOf } from '../pod-needs.js';
import { annotationPath, nameOf, namespaceOf } from '../reading.js';
import { judgeReferences, type Use } from '../references.js';
import type { DraftFinding, Rule } from '../rule.js';

const externalSecrets = (snapshot: Snapshot): Deployed[] =>
  objectsOfKind(snapshot, 'ExternalSecret').filter(
    ({ resource }) => apiGroup(resource) === 'external-secrets.io',
  );

function storeUses(snapshot: Snapshot): Use[] {
  return externalSecrets(snapshot).flatMap((subject) => {
    const path = ['spec', 'secretStoreRef', 'name'];
    const name = textAt(subject.resource, ...path);
    if (name === undefined) return [];
    const kind = textAt(subject.resource, 'spec', 'secretStoreRef', 'kind') ?? 'SecretStore';
    const namespace = kind === 'SecretStore' ? namespaceOf(subject.resource) : undefined;
    const reference = { kind, name, namespace, from: subject };
    return { subject, path, reference, lookup: lookUp(snapshot, reference), routes: [] };
  });
}

/** A Secret to merge into may well be made by hand, so it is reported only where a pod waits for it. */
function mergesIntoNothing(snapshot: Snapshot, subject: Deployed): DraftFinding | [] {
  const { resource } = subject;
  const path = ['spec', 'target', 'creationPolicy'];
  const policy = textAt(resource, ...path);
  if (!snapshot.isDeployed || (policy !== 'Merge' && policy !== 'None')) return [];
  const name = textAt(resource, 'spec', 'target', 'name') ?? nameOf(resource) ?? '';
  const namespace = namespaceOf(resource);
  const lookup = lookUp(snapshot, { kind: 'Secret', name, namespace, from: subject });
  if (lookup.state === 'found' || (lookup.state === 'unseen' && !lookup.hasNoSupplier)) return [];
  const isNeeded = podTemplatesIn(snapshot, namespace)
    .flatMap(needsOf)
    .some((need) => need.kind === 'Secret' && need.name === name);
  if (!isNeeded) return [];
  return {
    subject,
    path,
    message: `creationPolicy ${policy} creates no Secret, and nothing else here makes ${name}, which a pod needs`,
    fix: 'Use creationPolicy Owner, or list the Secret under "provided" in ws-shared.yaml.',
    isUnproven: true,
  };
}

/** kubeseal writes the name and namespace that it sealed for into the template. */
function sealedElsewhere(subject: Deployed): DraftFinding | [] {
  const { resource } = subject;
  const template = field(resource, 'spec', 'template');
  const hasScope = (scope: string): boolean =>
    [resource, template].some(
      (holder) =>
        textAt(holder, ...annotationPath(`sealedsecrets.bitnami.com/${scope}`)) === 'true',
    );
  if (hasScope('cluster-wide')) return [];
  for (const key of hasScope('namespace-wide') ? ['namespace'] : ['namespace', 'name']) {
    const [sealed, own] = [textAt(template, 'metadata', key), textAt(resource, 'metadata', key)];
    if (!sealed || !own || sealed === own) continue;
    return {
      subject,
      path: ['spec', 'template', 'metadata', key],
      message: `its template says that it was sealed for the ${key} ${sealed}, so it cannot be decrypted with the ${key} ${own}`,
      fix: `Seal it again for ${own}. If it was, correct the template.`,
      isUnproven: true,
    };
  }
  return [];
}

export const secretNotMade: Rule = {
  id: 'secret-not-made',
  severity: 'error',
  summary: 'An ExternalSecret or a SealedSecret will not give its Secret.',
  explanation: `The sync succeeds, but the Secret is never created, so the pods that need it do not start. The rule
reports three causes:

- The store that an ExternalSecret names is missing. Often a ClusterSecretStore is named without
  \`kind\`, which then defaults to SecretStore. [References](../references.md) explains when a missing
  store is an error, a warning or not checked.
- An ExternalSecret has \`creationPolicy: Merge\` or \`None\`, which creates no Secret. This is a
  warning if a pod needs the Secret and nothing else creates it.
- A SealedSecret has a different name or namespace than its template, for example because it was
  moved or kustomize set its \`namespace\`. It can be decrypted only under the name and namespace that
  it was sealed for, unless it was sealed with a wider scope. This is a warning.`,
  remedy: 'Correct the object as the message says.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...judgeReferences(snapshot, storeUses, notChecked),
    ...externalSecrets(snapshot).flatMap((one) => mergesIntoNothing(snapshot, one)),
    ...objectsOfKind(snapshot, 'SealedSecret').flatMap(sealedElsewhere),
  ],
};
