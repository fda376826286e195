import type { Entry } from '@ws-shared/core';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { giveUp } from '../model.js';

type Fields = Record<string, unknown>;

export function ruleHosts(ingress: Resource): string[] {
  return listAt(ingress, 'spec', 'rules').map((rule) => textAt(rule, 'host') ?? '');
}

function refuseOtherShapes(ingress: Resource): void {
  const hosts = ruleHosts(ingress);
  const paths = listAt(ingress, 'spec', 'rules').map((rule) => listAt(rule, 'http', 'paths'));
  if (new Set(hosts).size < hosts.length)
    giveUp('two rules have the same host', 'Join them into one.');
  if (paths.some((list) => list.length === 0))
    giveUp('a rule has no paths', 'Give it one, or remove the rule.');
  if (paths.flat().some((route) => !textAt(route, 'pathType'))) {
    giveUp('a path has no pathType, which Kubernetes requires', 'Add one.');
  }
}

/** One entry that lists hosts has a shorter form, in which they can follow the environment. */
function certificatesOf(ingress: Resource): Fields {
  const certificates = listAt(ingress, 'spec', 'tls');
  const [first, second] = certificates;
  const hosts = field(first, 'hosts');
  if (second || (first && !hosts)) return { certificates };
  return { hosts, secretName: textAt(first, 'secretName') ?? '' };
}

/** Paths that every host has are written once. */
function pathsOf(ingress: Resource): Fields[] {
  const rules = listAt(ingress, 'spec', 'rules');
  const lists = rules.map((rule) => listAt(rule, 'http', 'paths'));
  const areShared = new Set(lists.map((list) => JSON.stringify(list))).size === 1;
  return (areShared ? lists.slice(0, 1) : lists).flatMap((list, index) =>
    list.map((route) => ({
      host: areShared ? undefined : textAt(rules[index], 'host'),
      path: field(route, 'path') ?? '',
      pathType: field(route, 'pathType'),
      ...(field(route, 'backend') as Fields),
    })),
  );
}

/** The Ingress's own keys, and `null` for each key that the root values would add. */
function overriding(own: [string, unknown][], inherited: [string, unknown][]): Fields {
  return Object.fromEntries([...inherited.map(([key]) => [key, null]), ...own]);
}

/**
 * An entry that spells the Ingress out and switches off all that it could inherit from the root
 * values. Where two keys say the same, the one to do without comes first.
 */
export function explicitEntry(
  ingress: Resource,
  root: unknown,
  domains: Fields,
  accessPattern: string,
): Entry {
  refuseOtherShapes(ingress);
  const annotation = (key: string): string => textAt(ingress, 'metadata', 'annotations', key) ?? '';
  const paths = pathsOf(ingress);
  const defaultBackend = field(ingress, 'spec', 'defaultBackend');
  const backends = [...paths.filter(({ path }) => path === '/'), ...paths, defaultBackend];
  const service = backends.map((backend) => field(backend, 'service')).find(Boolean);
  const tls = field(ingress, 'spec', 'tls', 0);
  const only = paths.length === 1 && paths[0]?.service ? paths[0] : undefined;
  // The chart derives a Secret's name for an issuer, so without one the issuer stays an annotation.
  const hasSecret = Boolean(textAt(tls, 'secretName'));
  const clusterIssuer = hasSecret ? annotation(ANNOTATIONS.clusterIssuer) : '';
  return {
    annotations: overriding(entriesAt(ingress, 'metadata', 'annotations'), [
      ...entriesAt(root, 'annotations'),
      ...entriesAt(root, 'traefik', 'annotations'),
      ...(field(root, 'traefik', 'router', 'priority')
        ? entriesAt({ [ANNOTATIONS.priority]: 0 })
        : []),
    ]),
    labels: overriding(entriesAt(ingress, 'metadata', 'labels'), entriesAt(root, 'labels')),
    gateway: { enabled: false },
    sso: { enabled: false },
    confineInternal: { entrypoints: '', allowList: [] },
    traefik: {
      router: {
        entrypoints: annotation(ANNOTATIONS.entrypoints),
        tls: /^(?:true|false)$/.test(annotation(ANNOTATIONS.routerTls))
          ? annotation(ANNOTATIONS.routerTls)
          : '',
        middlewares: [],
      },
    },
    tls: {
      enabled: tls !== undefined,
      ...certificatesOf(ingress),
      issuer: clusterIssuer,
      namespacedIssuer: hasSecret && !clusterIssuer ? annotation(ANNOTATIONS.issuer) : '',
      existingSecret: '',
      selfSigned: false,
    },
    domains,
    ingress: {
      name: ingress.metadata?.name,
      className: textAt(ingress, 'spec', 'ingressClassName') ?? '',
      accessPattern,
      ...(only ? { path: only.path, pathType: only.pathType } : { paths }),
      defaultBackend,
    },
    service: {
      name: textAt(service, 'name') ?? ingress.metadata?.name,
      namespace: ingress.metadata?.namespace ?? '',
      port: field(service, 'port'),
    },
    // The Ingress is as a user wrote it; rendering checks the entry against the schema.
  } as Entry;
}
