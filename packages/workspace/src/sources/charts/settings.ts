import { ANNOTATIONS } from '@ws-shared/core/naming';
import { field, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { child, isSet, items, type Traced } from '../traced.js';

/** An entry of `ingresses`, the root values it inherits, and one resource made of them. */
export interface Rendering {
  entry: Traced;
  root: Traced;
  resource: Resource;
}

const at = (holder: Traced, key: string): Traced => child(holder, ...key.split('.'));
const own = ({ entry }: Rendering, ...keys: string[]): Traced[] =>
  keys.map((key) => at(entry, key));
const inherited = ({ entry, root }: Rendering, ...keys: string[]): Traced[] =>
  [entry, root].flatMap((holder) => keys.map((key) => at(holder, key)));

const ANNOTATION_KEYS = new Map<unknown, string[]>([
  [ANNOTATIONS.entrypoints, ['traefik.router.entrypoints', 'confineInternal.entrypoints']],
  [ANNOTATIONS.routerTls, ['traefik.router.tls', 'tls.enabled']],
  [ANNOTATIONS.priority, ['traefik.router.priority']],
  [ANNOTATIONS.clusterIssuer, ['tls.issuer']],
  [ANNOTATIONS.issuer, ['tls.namespacedIssuer']],
]);

function middlewareSettings(rendering: Rendering, reference = ''): Traced[] {
  return inherited(rendering, 'traefik.router.middlewares')
    .flatMap((list) => items(list))
    .filter(({ value }) => reference === value || reference.endsWith(`-${value}@kubernetescrd`));
}

function annotationSettings(rendering: Rendering, [key = '', part]: FieldPath): Traced[] {
  const literal = inherited(rendering, 'annotations', 'traefik.annotations').map((map) =>
    child(map, key),
  );
  if (key !== ANNOTATIONS.middlewares) {
    return [...literal, ...inherited(rendering, ...(ANNOTATION_KEYS.get(key) ?? []))];
  }
  const references = textAt(rendering.resource, 'metadata', 'annotations', key)?.split(',');
  return [...middlewareSettings(rendering, references?.[Number(part ?? 0)]?.trim()), ...literal];
}

function hostSettings(rendering: Rendering, path: FieldPath): Traced[] {
  const isSuffix = path.at(-1) === 'suffix';
  const host = textAt(rendering.resource, ...(isSuffix ? path.slice(0, -1) : path)) ?? '';
  const listed = own(rendering, ...(path[1] === 'tls' ? ['tls.hosts'] : []), 'domains.hosts')
    .flatMap((list) => items(list))
    .filter(({ value }) => value === host);
  if (!isSuffix) return [...listed, ...own(rendering, 'domains.name', 'domains.subdomain')];
  return inherited(rendering, 'domains.localDomainSuffix', 'domains.publicDomainSuffix')
    .filter(({ value }) => host.endsWith(`.${value}`))
    .sort((a, b) => String(b.value).length - String(a.value).length);
}

/** `rest` is what follows the Ingress's path item or the HTTPRoute's rule. */
function pathSettings(
  rendering: Rendering,
  host: unknown,
  index: unknown,
  rest: FieldPath,
): Traced[] {
  const item = items(rendering.entry, 'ingress', 'paths').filter(
    ({ value }) => (textAt(value, 'host') ?? host) === host,
  )[Number(index)];
  const ofItem = (...keys: string[]): Traced[] =>
    item ? keys.map((key) => (key === '' ? item : at(item, key))) : [];
  if (rest[0] !== 'backend' && rest[0] !== 'backendRefs') {
    return [...ofItem('path', ''), ...own(rendering, 'ingress.path')];
  }
  const keys = rest.includes('port') ? ['service.port.name', 'service.port.number'] : [];
  if (rest[0] === 'backendRefs') keys.shift();
  return [
    ...ofItem(...keys),
    ...own(rendering, ...keys),
    ...ofItem('service.name', 'resource'),
    ...own(rendering, 'service.name'),
  ];
}

function ruleSettings(rendering: Rendering, path: FieldPath): Traced[] {
  const { resource } = rendering;
  const [, , rule = 0, ...rest] = path;
  if (rest[0] === 'host') return hostSettings(rendering, path);
  if (rest[0] === 'http') {
    const host = field(resource, 'spec', 'rules', rule, 'host');
    return pathSettings(rendering, host, rest[2], rest.slice(3));
  }
  if (rest[0] === 'filters') {
    return middlewareSettings(rendering, textAt(resource, ...path));
  }
  return pathSettings(rendering, field(resource, 'spec', 'hostnames', 0), rule, rest);
}

function candidates(rendering: Rendering, path: FieldPath): Traced[] {
  switch (path.slice(0, 2).join('.')) {
    case 'metadata.name':
      return own(rendering, 'ingress.name');
    case 'metadata.namespace':
      return own(rendering, 'service.namespace');
    case 'metadata.labels':
      return inherited(rendering, 'labels').map((labels) => child(labels, ...path.slice(2)));
    case 'metadata.annotations':
      return annotationSettings(rendering, path.slice(2));
    case 'spec.ingressClassName':
      return [
        ...own(rendering, 'ingress.className'),
        ...inherited(rendering, 'defaultIngress.className'),
      ];
    case 'spec.defaultBackend':
      return own(rendering, 'ingress.defaultBackend');
    case 'spec.parentRefs':
      // Not the environment's switch, which every entry shares.
      return own(rendering, 'gateway');
    case 'spec.hostnames':
      return hostSettings(rendering, path);
    case 'spec.rules':
      return ruleSettings(rendering, path);
    case 'spec.tls':
      if (path[3] === 'hosts')
        return [...hostSettings(rendering, path), ...own(rendering, 'tls.hosts')];
      if (path[3] !== 'secretName') return inherited(rendering, 'tls.enabled');
      return [...own(rendering, 'tls.secretName'), ...inherited(rendering, 'tls.existingSecret')];
    default:
      return [];
  }
}

/** The value that decides a field of the resource; the entry itself where a default does. */
export function settingFor(rendering: Rendering, path: FieldPath): Traced {
  return candidates(rendering, path).find(isSet) ?? rendering.entry;
}
