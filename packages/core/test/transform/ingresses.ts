import fc from 'fast-check';
import { MANAGED_LABEL } from '../../src/naming.js';
import { managedSettings } from '../../src/transform/index.js';
import { label, serviceName, suffix, text, urlPath } from '../arbitraries.js';

export const LAB = managedSettings({
  domains: { localDomainSuffix: 'lab.local.example.com' },
  tls: { enabled: true, issuer: 'letsencrypt-prod' },
});

export function ruleFor(host, path = '/') {
  const backend = { service: { name: 'web', port: { name: 'http' } } };
  return { host, http: { paths: [{ path, pathType: 'Prefix', backend }] } };
}

export function managedIngress(spec, metadata = {}) {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'web', labels: { [MANAGED_LABEL]: 'true' }, ...metadata },
    spec,
  };
}

export const settings = fc
  .record({
    domains: fc.record({ localDomainSuffix: suffix }),
    tls: fc.constantFrom(
      { enabled: false, issuer: 'unused' },
      { enabled: true, issuer: 'letsencrypt-prod' },
      { enabled: true, namespacedIssuer: 'team' },
      { enabled: true, existingSecret: 'wildcard-tls' },
      { enabled: true, selfSigned: true },
    ),
  })
  .map(managedSettings);

const shortHost = fc.oneof(
  label,
  fc
    .array(label, { minLength: 1, maxLength: 6 })
    .map((all) => `${all.join('.')}.placeholder.local`),
);

/** A managed Ingress that can be transformed, with or without TLS of its own. */
export const managed = fc
  .record({
    name: serviceName,
    routes: fc.array(fc.tuple(shortHost, urlPath), { minLength: 1, maxLength: 3 }),
    annotations: fc.dictionary(
      serviceName.map((key) => `example.com/${key}`),
      text,
      { noNullPrototype: true },
    ),
    ownTls: fc.boolean(),
  })
  .map(({ name, routes, annotations, ownTls }) =>
    managedIngress(
      {
        rules: routes.map(([host, path]) => ruleFor(host, path)),
        ...(ownTls && { tls: [{ hosts: [routes[0][0]], secretName: 'own' }] }),
      },
      { name, annotations },
    ),
  );
