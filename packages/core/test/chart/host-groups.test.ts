import { describe, expect, test } from 'vitest';
import { LAB, RENDERERS, ROUTER } from './renderers.js';

describe.each(RENDERERS)('$name', ({ render }) => {
  test('a confined internal host gets an Ingress of its own that shares the certificate', () => {
    const root = {
      confineInternal: { entrypoints: 'lan', allowList: ['10.0.0.0/8'] },
      sso: { address: 'http://auth.sso/check' },
    };
    const entry = {
      service: { name: 'app' },
      ingress: { name: 'app', accessPattern: 'public' },
      sso: { enabled: true },
    };
    const [exposed, internal, allowList, sso] = render({
      ...LAB,
      ...root,
      ingresses: [entry],
    }).resources;
    expect(exposed.spec.rules.map(({ host }) => host)).toEqual(['app.lab.ctoaas.co']);
    expect(exposed.spec.tls[0].hosts).toEqual(['app.lab.local.ctoaas.co', 'app.lab.ctoaas.co']);
    expect(exposed.metadata.annotations[`${ROUTER}middlewares`]).toBe(
      'default-app-sso@kubernetescrd',
    );
    expect(internal.metadata.annotations).toEqual({
      [`${ROUTER}entrypoints`]: 'lan',
      [`${ROUTER}tls`]: 'true',
      [`${ROUTER}middlewares`]:
        'default-app-allow-list@kubernetescrd,default-app-sso@kubernetescrd',
    });
    expect(internal.spec.tls).toEqual([
      { hosts: ['app.lab.local.ctoaas.co'], secretName: 'app-lab-ctoaas-tls' },
    ]);
    expect(allowList.spec).toEqual({ ipAllowList: { sourceRange: ['10.0.0.0/8'] } });
    expect(sso.spec).toEqual({ forwardAuth: { address: 'http://auth.sso/check' } });
  });

  test('Gateway API: a route and a redirect on each Gateway, and a grant', () => {
    const paths = [
      { path: '/api', pathType: 'Exact', service: { name: 'api', namespace: 'backend' } },
    ];
    const entry = {
      service: { name: 'app', port: { number: 80 } },
      ingress: { name: 'app', accessPattern: 'public', paths },
    };
    const { resources } = render({ ...LAB, gateway: { enabled: true }, ingresses: [entry] });
    const grant = resources.pop();
    expect(
      resources.map(({ metadata, spec }) => [
        metadata.name,
        ...spec.hostnames,
        spec.parentRefs[0].name,
        spec.parentRefs[0].sectionName,
      ]),
    ).toEqual([
      ['app', 'app.lab.ctoaas.co', 'public', 'https'],
      ['app-internal', 'app.lab.local.ctoaas.co', 'internal', 'https'],
      ['app-internal-redirect', 'app.lab.local.ctoaas.co', 'internal', 'http'],
      ['app-redirect', 'app.lab.ctoaas.co', 'public', 'http'],
    ]);
    expect(resources[0].spec.rules).toEqual([
      {
        matches: [{ path: { type: 'Exact', value: '/api' } }],
        backendRefs: [{ name: 'api', namespace: 'backend', port: 80 }],
      },
    ]);
    expect(grant).toMatchObject({
      metadata: { namespace: 'backend' },
      spec: { from: [{ namespace: 'default' }], to: [{ kind: 'Service', name: 'api' }] },
    });
  });
});
