import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { renderValues } from '@ws-shared/core';
import { isResource, parseYaml } from '@ws-shared/manifests';
import { HELMS, projectRoot } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { routesIn } from './manifests.js';

const domains = {
  localDomainSuffix: 'lab.local.example.com',
  publicDomainSuffix: 'lab.example.com',
};
const environment = { domains, tls: { enabled: true, issuer: 'acme' }, gateway: { enabled: true } };

function render(values, helm = 'helm') {
  const args = [
    'template',
    'edge',
    join(projectRoot, 'helm/traefik-gateway'),
    '-n',
    'traefik',
    '-f',
    '-',
  ];
  const text = execFileSync(helm, args, {
    input: JSON.stringify(values),
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return parseYaml(text, 'chart').filter(isResource);
}

const ofKind = (resources, kind) => resources.filter((resource) => resource.kind === kind);

/** The routes of a public application in namespace `shop`, behind the chart's Gateways. */
function routesBehind(gateways) {
  const entry = {
    service: { name: 'web', namespace: 'shop', port: { number: 80 } },
    ingress: { accessPattern: 'public' },
  };
  const { resources } = renderValues({ ...environment, ingresses: [entry] }, { namespace: 'shop' });
  return routesIn([...gateways, ...resources]);
}

it.for(HELMS)(
  "admits an application's routes on separate ports, from the environment alone (%s)",
  (helm) => {
    const resources = render({ global: { environment } }, helm);
    const placed = routesBehind(resources).map(
      ({ host, gateway, tls }) => `${host} ${gateway.port} ${tls?.secretName}`,
    );
    expect(placed.sort()).toEqual([
      'web.lab.example.com 8000 undefined',
      'web.lab.example.com 8443 public-lab-example-tls',
      'web.lab.local.example.com 9080 undefined',
      'web.lab.local.example.com 9443 internal-lab-local-example-tls',
    ]);
    expect(ofKind(resources, 'Certificate').map(({ spec }) => spec)).toContainEqual({
      secretName: 'public-lab-example-tls',
      dnsNames: ['*.lab.example.com'],
      issuerRef: { kind: 'ClusterIssuer', name: 'acme' },
    });
  },
);

it('keeps a namespace off the public Gateway', () => {
  const routes = routesBehind(
    render({ global: { environment }, public: { allowedNamespaces: ['bank'] } }),
  );
  const refused = routes.filter(({ dropped }) => dropped).map(({ host }) => host);
  expect(new Set(refused)).toEqual(new Set(['web.lab.example.com']));
});

it("lets its own TLS mode replace the environment's", () => {
  const issued = render({ global: { environment }, tls: { namespacedIssuer: 'own' } });
  expect(ofKind(issued, 'Certificate')[0].spec.issuerRef).toEqual({ kind: 'Issuer', name: 'own' });
  const existing = render({ global: { environment }, tls: { existingSecret: 'bought' } });
  expect(ofKind(existing, 'Certificate')).toEqual([]);
  expect(ofKind(existing, 'Gateway')[0].spec.listeners[1].tls.certificateRefs).toEqual([
    { name: 'bought' },
  ]);
});

it('writes one plain Gateway for a cluster with no public suffix', () => {
  const values = {
    domains: { localDomainSuffix: '127.0.0.1.nip.io' },
    gatewayClass: { name: 'shared', create: false },
    internal: { name: '123', hostname: '', httpPort: 8000, secretName: null },
  };
  expect(render(values).map(({ metadata, spec }) => [metadata.name, spec])).toEqual([
    [
      '123',
      {
        gatewayClassName: 'shared',
        listeners: [
          {
            name: 'http',
            protocol: 'HTTP',
            port: 8000,
            allowedRoutes: { namespaces: { from: 'All' } },
          },
        ],
      },
    ],
  ]);
});

describe('refuses', () => {
  it.for([
    [{}, /domains.localDomainSuffix: is required/],
    [{ domains, internal: { port: 1 } }, /additional properties 'port' not allowed/i],
    [{ domains, public: { allowedNamespaces: [] } }, /allowedNamespaces/],
    [
      { domains: { localDomainSuffix: 'example.com' }, public: { name: 'x' } },
      /public: needs domains.publicDomainSuffix/,
    ],
    [
      {
        domains,
        tls: { issuer: 'a', selfSigned: true },
        internal: { httpPort: 8000, name: 'public' },
      },
      /issuer and selfSigned exclude each other.*public.httpPort: 8000 is also internal.httpPort.*public.name/s,
    ],
    [
      { global: { environment }, internal: { secretName: 'a' }, public: { secretName: 'a' } },
      /overwrite each other/,
    ],
    [
      { global: { environment: { domains, gateway: { enabled: true, namespace: 'edge' } } } },
      /namespace edge, but this release is in traefik/,
    ],
  ])('%j', ([values, message]) => expect(() => render(values)).toThrow(message));
});
