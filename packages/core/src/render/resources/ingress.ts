import type { Resource } from '@ws-shared/manifests';
import { ANNOTATIONS, middlewareReference } from '../../naming.js';
import type { IngressClassValues } from '../../values/schema.js';
import type { ResolvedEntry } from '../resolve/entry.js';
import { withoutRepeats, type HostGroup } from '../resolve/host-groups.js';
import type { Host } from '../resolve/hosts.js';
import type { Metadata, Text } from '../resolve/metadata.js';
import { pathsOn, type Backend } from '../resolve/paths.js';
import { inheritedSource, ownSource, presentFields } from '../resolve/settings.js';
import { itemSources } from '../sources.js';
import { hostSource, renderHosts, renderMetadata, type Rendering } from './common.js';

/** The group's middlewares as the annotation names them, then those that it lists already. */
function middlewareReferences(entry: ResolvedEntry, group: HostGroup): Text[] {
  const annotation = entry.annotations.get(ANNOTATIONS.middlewares);
  const annotated = annotation?.value.match(/[^,\t\n\f\r ]+/g) ?? [];
  return withoutRepeats([
    ...group.middlewares.map(({ value, source }) => ({
      value: value.includes('@') ? value : middlewareReference(entry.namespace, value),
      source,
    })),
    ...annotated.map((value) => ({ value, source: annotation?.source })),
  ]);
}

function ingressAnnotations(entry: ResolvedEntry, group: HostGroup): Metadata {
  const routerTls = entry.tls ? 'true' : '';
  const annotations: Metadata = new Map([
    [ANNOTATIONS.entrypoints, group.entrypoints],
    [ANNOTATIONS.routerTls, { value: routerTls, source: inheritedSource(entry, 'tls', 'enabled') }],
    ...(entry.tls?.annotations ?? []),
    ...entry.annotations,
  ]);
  annotations.set(ANNOTATIONS.entrypoints, group.entrypoints);
  for (const [key, { value }] of annotations) {
    const isUnset =
      value === '' && (key === ANNOTATIONS.entrypoints || key === ANNOTATIONS.routerTls);
    // Two Ingresses that ask for one certificate would take it from each other.
    const asksAgain =
      !group.isFirst && (key.startsWith('cert-manager.io/') || key === 'kubernetes.io/tls-acme');
    if (isUnset || asksAgain) annotations.delete(key);
  }
  return annotations;
}

function renderIngressMetadata(rendering: Rendering, group: HostGroup): Resource['metadata'] {
  const annotations = ingressAnnotations(rendering.entry, group);
  if (group.middlewares.length === 0) return renderMetadata(rendering, group.name, { annotations });
  const references = middlewareReferences(rendering.entry, group);
  const source = references[0]?.source;
  const value = references.map((reference) => reference.value).join(',');
  annotations.set(ANNOTATIONS.middlewares, { value, source });
  const compound = { [ANNOTATIONS.middlewares]: { whole: source, parts: itemSources(references) } };
  return renderMetadata(rendering, group.name, { annotations, compound });
}

function renderBackend({ note }: Rendering, backend: Backend): object {
  const { at, given, port, portSource } = backend;
  if (given.resource) return { resource: presentFields(given.resource) };
  const key = port.name ? 'name' : 'number';
  const service = note({ name: backend.service, port: { [key]: port[key] } }, () => ({
    name: backend.serviceSource,
    port: portSource && [...portSource, key],
  }));
  return note({ service }, () => ({ service: given.service ? [...at, 'service'] : undefined }));
}

function renderRule(rendering: Rendering, host: Host): object {
  const { entry, note } = rendering;
  const served = pathsOn(entry.paths, host.name);
  const paths = served.map((path) => {
    const item = {
      ...(path.path && { path: path.path }),
      pathType: path.pathType,
      backend: renderBackend(rendering, path),
    };
    return note(item, () => ({
      backend: path.given.resource ? [...path.at, 'resource'] : path.serviceSource,
    }));
  });
  const http = { paths: note(paths, () => itemSources(served)) };
  return note({ ...(host.name && { host: host.name }), http }, () => ({ host: hostSource(host) }));
}

function renderTls(rendering: Rendering, group: HostGroup): object[] | undefined {
  const { entry, note } = rendering;
  const { tls } = entry;
  if (!tls) return undefined;
  if (tls.certificates) {
    return tls.certificates.map((certificate, index) => {
      const at = [...entry.at, 'tls', 'certificates', index];
      const hosts = certificate.hosts?.map((name, position) => ({
        name,
        isPublic: false,
        source: [...at, 'hosts', position],
      }));
      const item = presentFields(certificate, { hosts: hosts && renderHosts(rendering, hosts) });
      return note(item, () => ({
        hosts: hosts ? [...at, 'hosts'] : at,
        secretName: certificate.secretName ? [...at, 'secretName'] : at,
      }));
    });
  }
  const hosts = (group.isFirst ? tls.hosts : group.hosts).filter(({ name }) => name !== '');
  const item = {
    ...(hosts.length > 0 && { hosts: renderHosts(rendering, hosts) }),
    ...(tls.secretName && { secretName: tls.secretName }),
  };
  // What is derived for this entry alone is the entry's doing, not the root's `tls.enabled`.
  return [
    note(item, () => ({
      hosts: ownSource(entry, 'tls', 'hosts') ?? entry.at,
      secretName: tls.secretSource ?? entry.at,
    })),
  ];
}

export function renderIngress(rendering: Rendering, group: HostGroup): Resource {
  const { entry, note } = rendering;
  const defaultBackend = group.isFirst ? entry.defaultBackend : undefined;
  const spec = presentFields({
    ingressClassName: entry.className || undefined,
    defaultBackend: defaultBackend && renderBackend(rendering, defaultBackend),
    tls: renderTls(rendering, group),
    rules:
      entry.paths.length > 0 ? group.hosts.map((host) => renderRule(rendering, host)) : undefined,
  });
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: renderIngressMetadata(rendering, group),
    spec: note(spec, () => ({
      ingressClassName:
        ownSource(entry, 'ingress', 'className') ??
        inheritedSource(entry, 'defaultIngress', 'className'),
      defaultBackend: defaultBackend?.at,
      tls: inheritedSource(entry, 'tls', 'enabled'),
    })),
  };
}

export function renderIngressClass(values: IngressClassValues): Resource {
  const annotations = { 'ingressclass.kubernetes.io/is-default-class': 'true' };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name: values.name, ...(values.default && { annotations }) },
    spec: {
      controller: values.controller ?? 'traefik.io/ingress-controller',
      ...(values.parameters && { parameters: presentFields(values.parameters) }),
    },
  };
}
