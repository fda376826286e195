import type { Resource } from '@ws-shared/manifests';
import { ANNOTATIONS } from '../../naming.js';
import type { HostGroup } from '../resolve/host-groups.js';
import { foreignNamespace, type Path } from '../resolve/paths.js';
import { ownSource } from '../resolve/settings.js';
import { itemSources } from '../sources.js';
import { renderHosts, renderMetadata, type Rendering } from './common.js';

const GROUP = 'gateway.networking.k8s.io';

function renderMatch({ path, pathType }: Path): object {
  return { path: { type: pathType === 'Exact' ? 'Exact' : 'PathPrefix', value: path } };
}

function renderRule({ entry, note }: Rendering, group: HostGroup, path: Path): object {
  const filters = group.middlewares.map(({ value: name }) => ({
    type: 'ExtensionRef',
    extensionRef: { group: 'traefik.io', kind: 'Middleware', name },
  }));
  const namespace = foreignNamespace(path, entry.namespace);
  const backend = { name: path.service, ...(namespace && { namespace }), port: path.port.number };
  note(backend, () => ({
    namespace: namespace ? [...path.at, 'service', 'namespace'] : undefined,
    port: path.portSource && [...path.portSource, 'number'],
  }));
  const rule = {
    matches: [renderMatch(path)],
    ...(filters.length > 0 && { filters: note(filters, () => itemSources(group.middlewares)) }),
    backendRefs: [backend],
  };
  return note(rule, () => ({ backendRefs: path.serviceSource }));
}

export function renderHttpRoutes(rendering: Rendering, group: HostGroup): Resource[] {
  const { entry, note } = rendering;
  // The Gateway's listeners take the place of these two.
  const annotations = new Map(entry.annotations);
  annotations.delete(ANNOTATIONS.entrypoints);
  annotations.delete(ANNOTATIONS.routerTls);
  const route = (name: string, sectionName: string, rules: object[]): Resource => {
    const spec = {
      parentRefs: [{ ...group.gateway, sectionName }],
      hostnames: renderHosts(rendering, group.hosts),
      rules,
    };
    return {
      apiVersion: `${GROUP}/v1`,
      kind: 'HTTPRoute',
      metadata: renderMetadata(rendering, name, { annotations }),
      // Not the root's `gateway`, which every entry shares.
      spec: note(spec, () => ({ parentRefs: ownSource(entry, 'gateway') })),
    };
  };
  const rules = note(
    entry.paths.map((path) => renderRule(rendering, group, path)),
    () => itemSources(entry.paths),
  );
  if (!entry.tls) return [route(group.name, 'http', rules)];

  // Only the entry's own paths are redirected, because another entry may share the host.
  const redirect = {
    matches: note(entry.paths.map(renderMatch), () => itemSources(entry.paths)),
    filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }],
  };
  return [route(group.name, 'https', rules), route(`${group.name}-redirect`, 'http', [redirect])];
}

/** One for each other namespace that the entry sends requests to, naming just those Services. */
export function renderReferenceGrants(rendering: Rendering): Resource[] {
  const { entry } = rendering;
  const services = new Map<string, Set<string>>();
  for (const path of entry.paths) {
    const namespace = foreignNamespace(path, entry.namespace);
    if (namespace)
      services.set(namespace, (services.get(namespace) ?? new Set<string>()).add(path.service));
  }
  return [...services].map(([namespace, names]) => ({
    apiVersion: `${GROUP}/v1beta1`,
    kind: 'ReferenceGrant',
    metadata: renderMetadata(rendering, `${entry.namespace}-${entry.name}`, { namespace }),
    spec: {
      from: [{ group: GROUP, kind: 'HTTPRoute', namespace: entry.namespace }],
      to: [...names].map((name) => ({ group: '', kind: 'Service', name })),
    },
  }));
}
