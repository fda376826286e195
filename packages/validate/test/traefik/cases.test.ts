import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeTrace, requestFor, simulate } from '@ws-shared/routing/matching';
import { commitAll, createRepo } from '@ws-shared/testkit';
import { validate } from '@ws-shared/validate';
import { expect, it } from 'vitest';

const stating = (traefik) => `environments: { lab: { traefik: ${JSON.stringify(traefik)} } }`;

/** The folder, a request, where it goes, the findings, and what `ws-shared.yaml` states besides. */
const CASES = [
  ['as-default', 'http://a.example.com/', '404', []],
  [
    'chain-cross-namespace',
    'http://chain.example.com/',
    '404',
    ['warning cross-namespace-reference'],
  ],
  [
    'chain-cross-namespace',
    'http://chain.example.com/',
    '404',
    ['error cross-namespace-reference'],
    { allowCrossNamespace: false },
  ],
  ['chain-cross-namespace', 'http://chain.example.com/', 'chain/web:80', [], { version: '3.6.12' }],
  ['class-annotation', 'http://cls.example.com/', '404', ['warning not-watched-by-traefik']],
  ['containous-middleware', 'http://old.example.com/', '404', ['warning traefik-api-group']],
  ['containous-middleware', 'http://old.example.com/', 'old/web:80', [], { version: '2.11.2' }],
  ['entrypoint-typo', 'https://typo.example.com/', '404', ['warning unknown-entrypoint']],
  ['extensionref-dotted-name', 'http://dot.example.com/', '404', ['error invalid-middleware']],
  [
    'externalname-httproute',
    'http://nas3.example.com/',
    'an error 500',
    ['error external-name-service'],
  ],
  ['externalname-ingress', 'http://nas.example.com/', '404', ['warning external-name-service']],
  [
    'externalname-ingress',
    'http://nas.example.com/',
    'ext/nas:80',
    [],
    { allowExternalNameServices: true },
  ],
  [
    'gateway-cert-no-grant',
    'https://grant.example.com/',
    '404',
    ['warning missing-reference-grant'],
  ],
  ['gateway-port-80', 'http://p80.example.com/', '404', ['error listener-port']],
  ['http-https-pair', 'http://pair.example.com/', '302 redirect to https://pair.example.com/', []],
  ['http-https-pair', 'https://pair.example.com/', 'pair/web:80', []],
  [
    'httproute-appprotocol',
    'http://proto.example.com/',
    'an error 500',
    ['warning unserved-backend'],
  ],
  [
    'httproute-ingress-tie',
    'http://gt1.t/',
    'a tie between t/b:80 and t/a:80',
    ['error shadowed-route'],
  ],
  ['ingressroute-404', 'https://shop.example.com/', 'shop/shop:80', []],
  [
    'ingressroute-shadows',
    'http://irs.example.com/',
    'a tie between irs/a:80 and irs/b:80',
    ['error duplicate-route'],
  ],
  [
    'internal-gateway-same-port',
    'http://admin.ig.local.example.com/',
    'ig/admin:80',
    ['error expectation-failed', 'warning internal-host-exposed'],
  ],
  ['nginx-only-404', 'https://shop.example.com/', 'shop/shop:80', []],
  [
    'redirect-loop',
    'https://shop.example.com/',
    '301 redirect to https://shop.example.com/',
    ['error redirect-loop'],
  ],
  ['rulesyntax-v2', 'http://shop.v2.example.com/', 'v2/any:80', ['error shadowed-route']],
  [
    'same-duplicate-is-error',
    'http://shop.example.com/',
    'shop/shop:80',
    ['warning duplicate-route'],
  ],
  [
    'service-middleware-missing',
    'http://smw.example.com/',
    '404',
    ['warning middleware-not-found'],
  ],
  [
    'service-name-collision',
    'http://one.example.com/',
    'a tie between shop/staging-web:80 and shop-staging/web:80',
    ['error backend-name-collision'],
  ],
  [
    'tlsoption-missing',
    'https://opt.example.com/',
    'opt/web:80',
    ['unchecked traefik-object-not-found'],
  ],
  [
    'two-classes-one-traefik',
    'http://two.example.com/',
    'a tie between two/a:80 and two/b:80',
    ['warning duplicate-route', 'warning internal-host-exposed'],
  ],
  [
    'two-gateways-one-port',
    'http://gg.example.com/',
    'a tie between gg/a:80 and gg/b:80',
    ['error duplicate-route'],
  ],
  ['wildcard-before-3.7', 'http://shop.wc.example.com/', 'wc/shop:80', []],
  [
    'wildcard-before-3.7',
    'http://shop.wc.example.com/',
    'wc/any:80',
    ['error shadowed-route'],
    { version: '3.6.12' },
  ],
];

it.for(CASES)('%s: %s gets %s', async ([name, url, outcome, findings, traefik]) => {
  const root = createRepo();
  cpSync(join(import.meta.dirname, 'cases', name), root, { recursive: true });
  if (traefik) writeFileSync(join(root, 'ws-shared.yaml'), stating(traefik));
  commitAll(root, 'Add the case');
  const isLoose = existsSync(join(root, 'all.yaml'));
  const environment = isLoose && existsSync(join(root, 'ws-shared.yaml')) ? 'lab' : undefined;
  const { report, snapshots } = await validate(root, {
    paths: isLoose ? ['all.yaml'] : [],
    environment,
    offline: true,
  });

  const unchecked = report.unchecked.filter(({ rule }) => rule === 'traefik-object-not-found');
  const reported = [...report.findings, ...unchecked].map(
    ({ severity = 'unchecked', rule }) => `${severity} ${rule}`,
  );
  expect([...new Set(reported)].sort()).toEqual(findings);
  expect(describeTrace(simulate(snapshots[0], requestFor(url)))).toBe(outcome);
});
