import { mergeValues, renderValues } from '@ws-shared/core';
import { describe, expect, test } from 'vitest';
import { checker, ingress, MANAGED, middleware, ROUTER } from '../objects.js';

const values = {
  domains: { localDomainSuffix: 'lab.local.example.com', publicDomainSuffix: 'lab.example.com' },
  tls: { enabled: true, issuer: 'letsencrypt' },
};
const wiki = { service: { name: 'wiki', port: { number: 80 } } };
const shop = {
  service: { name: 'shop', port: { number: 80 } },
  ingress: { accessPattern: 'public' },
};

function render(overrides, ingresses = [wiki]) {
  const { resources, problems } = renderValues(mergeValues(values, overrides, { ingresses }));
  expect(problems).toEqual([]);
  return resources;
}

describe('environment-mismatch', () => {
  const check = checker('environment-mismatch');
  const generated = { values, generated: true };

  test.each([
    [
      { domains: { localDomainSuffix: 'pi.local.example.com' } },
      'host wiki.pi.local.example.com is not under',
    ],
    [{ tls: { enabled: false } }, 'TLS is off, but environment lab has it on'],
    [{ tls: { enabled: false }, gateway: { enabled: true } }, 'TLS is off'],
    [
      { tls: { issuer: 'staging' } },
      'the issuer is ClusterIssuer staging, but environment lab uses ClusterIssuer letsencrypt',
    ],
    [{ tls: { issuer: '', namespacedIssuer: 'letsencrypt' } }, 'the issuer is Issuer letsencrypt'],
    [{ tls: { issuer: '' } }, 'there is no issuer'],
  ])('reports what the chart makes of %j', (overrides, message) => {
    const resources = render(overrides);
    expect(check(resources, generated).messages).toEqual([expect.stringContaining(message)]);
    expect(check(resources, { values }).messages).toEqual([]);
  });

  test.each([
    [{ confineInternal: { entrypoints: 'internal' } }],
    [{ gateway: { enabled: true } }],
    [{ tls: { issuer: '', existingSecret: 'wildcard' } }],
  ])('leaves alone %j', (overrides) => {
    expect(check(render(overrides, [wiki, shop]), generated).messages).toEqual([]);
  });

  test('a managed Ingress may not have a public host', () => {
    const managed = ingress('a', { labels: MANAGED, hosts: ['a.lab.example.com'] });
    expect(check([managed], { values: { domains: values.domains } }).messages).toEqual([
      'host a.lab.example.com is not under lab.local.example.com, as environment lab requires',
    ]);
  });

  test("another environment's suffix under this one's public suffix is a warning", () => {
    const domains = {
      localDomainSuffix: 'prod.local.example.com',
      publicDomainSuffix: 'example.com',
    };
    const { findings } = check(render({}), { values: { domains }, generated: true });
    expect(findings).toMatchObject([{ severity: 'warning', where: { part: 'suffix' } }]);
  });

  test('a placeholder is left to its own rule', () => {
    expect(check([ingress('a', { labels: MANAGED, hosts: ['a'] })], { values }).messages).toEqual(
      [],
    );
  });
});

describe('placeholder-host', () => {
  const check = checker('placeholder-host');

  test.each(['shop', 'api.shop.placeholder.local'])(
    '%s is reported once, and only if managed',
    (host) => {
      const options = { hosts: [host], tls: [{ hosts: [host] }] };
      expect(check([ingress('a', { ...options, labels: MANAGED })]).messages).toEqual([
        `host "${host}" was never given its environment's suffix`,
      ]);
      expect(check([ingress('a', options)]).messages).toEqual([]);
    },
  );

  test('where the component has run, the fixes name its limits', () => {
    const annotations = { 'managed-by': 'kustomize-ingress-component' };
    const resources = [ingress('a', { labels: MANAGED, annotations, tls: [{ hosts: ['a'] }] })];
    const fixes = [check, checker('tls-host-uncovered')].flatMap((rule) => rule(resources).fixes);
    expect(fixes).toEqual(Array(2).fill(expect.stringContaining('ws-shared transform')));
  });

  test('a placeholder suffix given to the chart', () => {
    const resources = render({ domains: { localDomainSuffix: 'placeholder.local' } });
    expect(check(resources, { generated: true }).findings).toMatchObject([
      { where: { part: 'suffix' } },
    ]);
  });
});

describe('internal-host-exposed', () => {
  const check = checker('internal-host-exposed');

  test('an internal host beside a public one', () => {
    expect(check(render({}, [wiki, shop]), { values }).messages).toEqual([
      'internal host wiki.lab.local.example.com shares entrypoint websecure with public host shop.lab.example.com, and has no allow-list',
    ]);
  });

  test.each([
    ['an entrypoint of its own', { confineInternal: { entrypoints: 'internal' } }, [wiki, shop]],
    ['an allow-list', { confineInternal: { allowList: ['10.0.0.0/8'] } }, [wiki, shop]],
    ['a Gateway of its own', { gateway: { enabled: true } }, [wiki, shop]],
    ['no public host', {}, [wiki]],
    ['a route that is public anyway', {}, [shop]],
  ])('leaves alone %s', (_, overrides, entries) => {
    expect(check(render(overrides, entries), { values }).messages).toEqual([]);
  });

  test("an Ingress that stays on the public Gateway's entrypoint", () => {
    const listeners = [
      {
        name: 'https',
        protocol: 'HTTPS',
        port: 8443,
        allowedRoutes: { namespaces: { from: 'All' } },
        tls: { certificateRefs: [{ name: 'public-tls' }] },
      },
    ];
    const messagesWith = (gatewayClassName, annotations = {}) => {
      const gateway = {
        apiVersion: 'gateway.networking.k8s.io/v1',
        kind: 'Gateway',
        metadata: { name: 'public', namespace: 'traefik' },
        spec: { gatewayClassName, listeners },
      };
      const left = ingress('a', { hosts: ['a.lab.local.example.com'], annotations });
      return check([gateway, left, ...render({ gateway: { enabled: true } }, [shop])], { values })
        .messages;
    };
    expect(messagesWith('traefik')).toEqual([
      'internal host a.lab.local.example.com shares entrypoint websecure with public host shop.lab.example.com, and has no allow-list',
    ]);
    expect(messagesWith('traefik', { [`${ROUTER}entrypoints`]: 'internalsecure' })).toEqual([]);
    expect(messagesWith('istio')).toEqual([]);
  });

  test('an allow-list must keep somebody out, and an unknown Middleware might', () => {
    const annotations = { [`${ROUTER}middlewares`]: 'shop-lan@kubernetescrd' };
    const resources = [
      ingress('a', { hosts: ['a.lab.local.example.com'], annotations }),
      ...render({}, [shop]),
    ];
    const elsewhere = [middleware('lan', 'shop', { ipAllowList: { sourceRange: ['0.0.0.0/0'] } })];
    expect(check(resources, { values, elsewhere }).messages).toHaveLength(1);
    expect(check(resources, { values })).toMatchObject({ messages: [], notChecked: 1 });
    const chained = [
      middleware('lan', 'shop', { chain: { middlewares: [{ name: 'office' }] } }),
      middleware('office', 'shop', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
    ];
    expect(check(resources, { values, elsewhere: chained })).toMatchObject({
      messages: [],
      notChecked: 0,
    });
  });
});
