import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isUnderSuffix, namesIssuer, prefixToComplete } from '@ws-shared/core/transform';
import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { isManaged, isTransformed } from '../components.js';
import { allHosts } from '../hosts.js';
import type { DraftFinding, Rule } from '../rule.js';

type ShapeDraft = Omit<DraftFinding, 'subject'>;

function hostlessRules(resource: Resource): ShapeDraft[] {
  return listAt(resource, 'spec', 'rules').flatMap((rule, index) =>
    textAt(rule, 'host')
      ? []
      : {
          path: ['spec', 'rules', index],
          message: 'a rule of a managed Ingress has no host, so it answers for external hosts too',
          fix: 'Give it a bare host such as "app".',
        },
  );
}

function externalHosts(resource: Resource, suffixes: string[]): ShapeDraft[] {
  return allHosts(resource)
    .filter(({ host }) => prefixToComplete(host) === undefined)
    .filter(({ host }) => !suffixes.some((suffix) => isUnderSuffix(host, suffix)))
    .map(({ host, path }) => ({
      path,
      message: `${host} is not under the internal suffix ${suffixes.join(' or ')}, and a managed Ingress has internal hosts only`,
      fix: 'Write a bare host such as "app" or a placeholder such as "api.app.placeholder.local".',
    }));
}

function unfinishedTls(resource: Resource): ShapeDraft[] {
  return listAt(resource, 'spec', 'tls').flatMap((entry, index) => {
    const lacksSecret = !textAt(entry, 'secretName') && namesIssuer(resource);
    if (listAt(entry, 'hosts').length > 0 && !lacksSecret) return [];
    const message = `the component does not add the ${lacksSecret ? 'secretName' : 'hosts'} of a TLS entry that the Ingress has itself`;
    return { path: ['spec', 'tls', index], message };
  });
}

function draftsOf(subject: Deployed, { environment }: Snapshot): ShapeDraft[] {
  const { resource } = subject;
  const used = subject.components?.ingress;
  if (!isTransformed(subject)) {
    const message = 'the Ingress is labelled as managed, but the component did not see it so';
    const fix =
      'Put the label in the manifest or a base, and the component in an overlay that includes it: a kustomization runs its components before its own patches and labels.';
    return used ? [{ path: ['metadata', 'labels', MANAGED_LABEL], message, fix }] : [];
  }
  // Where the environment names a suffix, environment-mismatch compares the hosts with it.
  const suffixes = environment?.values.domains?.localDomainSuffix ? [] : (used?.suffixes ?? []);
  return [
    ...hostlessRules(resource),
    ...(suffixes.length > 0 ? externalHosts(resource, suffixes) : []),
    ...unfinishedTls(resource),
  ];
}

export const managedShape: Rule = {
  id: 'managed-shape',
  severity: 'error',
  summary: 'The ingress-management component cannot get a managed Ingress right.',
  explanation: `The component is written in plain kustomize, which has no loops, so it cannot handle every Ingress.
In these cases the build succeeds, but the result is wrong:

| The managed Ingress has | Result |
| --- | --- |
| A rule without a host | The rule answers for every host. |
| A host outside the internal suffix, set by a later patch | The Ingress keeps that external host. |
| Its own \`spec.tls\` without hosts, or without a \`secretName\` for the issuer to fill | No certificate is issued. |
| A managed label that the overlay's own patches or labels add | The component runs before those, so it does not see the label. |

\`placeholder-host\` reports a host that the component fails to complete. \`tls-host-uncovered\` reports
a host that it leaves out of the certificate.`,
  remedy:
    'Give the Ingress one bare host and no spec.tls, or use `ws-shared transform` in place of the component.',
  check: (snapshot) =>
    snapshot.resources
      .filter(({ resource }) => isManaged(resource))
      .flatMap((subject) => draftsOf(subject, snapshot).map((draft) => ({ subject, ...draft }))),
};
