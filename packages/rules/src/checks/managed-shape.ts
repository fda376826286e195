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
  explanation: `The component is pure kustomize, which has no loops. These shapes build, but to something wrong:

| shape | result |
| --- | --- |
| a rule without a host | it answers for every host |
| a host outside the suffix that a later patch sets | an external host stays |
| \`spec.tls\` of its own without hosts, or without a secret name for the issuer to fill | no certificate is issued |
| the label set by the overlay's own patches or labels | these run after the component |

A host that it leaves incomplete is reported by \`placeholder-host\`, and one that it leaves off the
certificate by \`tls-host-uncovered\`.`,
  remedy:
    'Give the Ingress one bare host and no spec.tls, or use `ws-shared transform` in place of the component.',
  check: (snapshot) =>
    snapshot.resources
      .filter(({ resource }) => isManaged(resource))
      .flatMap((subject) => draftsOf(subject, snapshot).map((draft) => ({ subject, ...draft }))),
};
