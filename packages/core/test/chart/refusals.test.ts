import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { HELMS, tempDir } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { renderValues } from '../../src/index.js';
import { chart } from './helm.js';
import { LAB, RENDERERS } from './renderers.js';

const app = { service: { name: 'app' } };
const gateway = { enabled: true };
const label63 = 'a'.repeat(63);

describe.each(RENDERERS)('$name', ({ name, render }) => {
  const refusal = (ingresses, root = {}) => render({ ...LAB, ...root, ingresses }).error;

  test('refuses one Secret in two certificates only where cert-manager is asked', () => {
    const certificates = ['a', 'b'].map((host) => ({ hosts: [`${host}.test`], secretName: 't' }));
    const entry = (name, issuer, annotations = {}) => ({
      service: { name },
      tls: { issuer, certificates },
      annotations,
    });
    const error = refusal([
      entry('issued', 'le'),
      entry('provided', ''),
      entry('annotated', '', { 'cert-manager.io/issuer': 'own' }),
      entry('acme', '', { 'kubernetes.io/tls-acme': true }),
    ]);
    expect(error.match(/ingresses\S+(?=: t is the Secret of an earlier)/g)).toEqual(
      [0, 2, 3].map((index) => `ingresses[${index}].tls.certificates[1].secretName`),
    );
  });

  test('names the field of every malformed value at once', () => {
    const error = refusal([
      { ...app, ingres: {} },
      { ...app, ingress: { accessPattern: 'Public' } },
      { service: { name: 'My_App' } },
      { ...app, domains: { name: 'a'.repeat(70) } },
      { ...app, labels: { team: 'a'.repeat(70) } },
      { ...app, annotations: { version: 1.1 } },
    ]);
    expect(error).toContain('a Service name: at most 63 lower-case letters');
    for (const field of [
      '[1].ingress.accessPattern',
      '[2].service.name',
      '[3].domains.name',
      '[4].labels.team',
      '[5].annotations.version',
    ]) {
      expect(error).toContain(
        name === 'core' ? `ingresses${field}: ` : `/ingresses${field.replace(/\]?[[.]/g, '/')}'`,
      );
    }
    expect(error).toMatch(
      name === 'core' ? /ingresses\[0\]\.ingres: .*\n.*"ingress"/ : /\/ingresses\/0'.*'ingres'/,
    );
  });

  test('names every combination that contradicts itself at once', () => {
    const cases = [
      [
        { ingress: { accessPattern: 'public' }, domains: { publicDomainSuffix: '' } },
        '.ingress.accessPattern: is public, but',
      ],
      [
        { domains: { subdomain: 'a', name: '*' } },
        '.domains: the host a.*.lab.local.ctoaas.co has a "*"',
      ],
      [
        { domains: { name: '10', localDomainSuffix: '0.0.1' } },
        '.domains: the host 10.0.0.1 is an IP address',
      ],
      [
        { domains: { name: `${label63}.${label63}`, subdomain: `${label63}.${label63}` } },
        `.domains: the host ${label63}`,
      ],
      [{ ingress: { path: '/a//b' } }, '.ingress.path: /a//b has "//"'],
      [{ tls: { selfSigned: true } }, '.tls: issuer and selfSigned exclude each other'],
      [{ sso: { enabled: true } }, '.sso.enabled: is true, but sso.address is not set'],
      [
        { ingress: { paths: [{ service: { namespace: 'other' } }] } },
        '.ingress.paths[0].service.namespace: differs',
      ],
      [
        { ingress: { name: 'app0-ingress' } },
        '.ingress.name: Ingress/default/app0-ingress is also made by ingresses[0]',
      ],
      [
        { domains: { name: 'app0' } },
        '.ingress: the route app0.lab.local.ctoaas.co/ is also made by ingresses[0].ingress',
      ],
      [{ gateway }, '.service.port: cannot become an HTTPRoute: a backend needs a port number'],
      [
        { gateway, ingress: { pathType: 'ImplementationSpecific' } },
        '.ingress.pathType: cannot become an HTTPRoute',
      ],
      [{ ingress: { path: '' } }, '.ingress.path: is empty, which only the pathType'],
      [
        { tls: { secretName: 'a', certificates: [{ secretName: 'b' }] } },
        '.tls.certificates: cannot be combined',
      ],
      [{ gateway, domains: { hosts: [''] } }, '.domains.hosts: cannot become an HTTPRoute'],
      [{ gateway, ingress: { path: '/a#b' } }, '.ingress.path: cannot become an HTTPRoute'],
      [
        { gateway, ingress: { paths: Array.from({ length: 17 }, (_, n) => ({ path: `/${n}` })) } },
        ': cannot become an HTTPRoute: it has more than 16',
      ],
    ];
    const error = refusal(
      cases.map(([entry], index) => ({ service: { name: `app${index}` }, ...entry })),
    );
    cases.forEach(([, text], index) => expect(error).toContain(`ingresses[${index}]${text}`));
  });

  test('asks for the missing suffix once', () => {
    const error = refusal([app, { service: { name: 'other' } }], { domains: {} });
    expect(error.match(/domains\.localDomainSuffix: is required/g)).toHaveLength(1);
  });

  test('accepts one route twice on different entrypoints', () => {
    const twin = { ...app, ingress: { name: 'twin' }, traefik: { router: { entrypoints: 'lan' } } };
    expect(refusal([app, twin])).toBeUndefined();
  });
});

const unserved = {
  ...app,
  ingress: { defaultBackend: {}, paths: [{ resource: { kind: 'Bucket', name: 'assets' } }] },
};

test('core warns of what Traefik will not serve, and of a dropped middleware', () => {
  const key = 'traefik.ingress.kubernetes.io/router.middlewares';
  const ingresses = [{ ...unserved, annotations: { [key]: 'gzip@file' } }];
  const { warnings, resources } = renderValues({
    ...LAB,
    annotations: { [key]: 'auth@file' },
    ingresses,
  });
  expect(resources).toHaveLength(1);
  expect(warnings.map(({ message }) => message)).toEqual([
    'Traefik ignores a default backend beside rules',
    'Traefik does not serve resource backends and answers 404',
    "its middlewares annotation replaces the root's, which drops auth@file",
  ]);
});

test("the chart's notes warn of what Traefik will not serve", () => {
  const args = ['install', 'test', chart, '--dry-run=client', '--values', '-'];
  const notes = execFileSync('helm', args, {
    input: JSON.stringify({ ...LAB, ingresses: [app, { ...unserved, service: { name: 'b' } }] }),
    encoding: 'utf8',
  });
  expect(notes.match(/^WARNING: \S+/gm)).toEqual([
    'WARNING: ingresses[1].ingress.defaultBackend:',
    'WARNING: ingresses[1].ingress.paths[0].resource:',
  ]);
});

test.each(HELMS)('%s lint --strict passes, bare and with values', (helm) => {
  const folder = tempDir({ 'values.yaml': JSON.stringify({ ...LAB, ingresses: [app] }) });
  for (const extra of [[], ['--values', join(folder, 'values.yaml')]]) {
    expect(
      execFileSync(helm, ['lint', '--strict', chart, ...extra], { encoding: 'utf8' }),
    ).toContain('0 chart(s) failed');
  }
});

test.each([
  [{ service: { name: 'app', port: 8080 } }, 'Write { number: 8080 }.'],
  [{ service: { name: 'app', port: { number: '8080' } } }, 'Remove the quotes.'],
  [{ ...app, tls: { enabled: 'false' } }, 'Write true or false, without quotes.'],
  [{ ...app, labels: { version: 1 } }, 'Put it in quotes.'],
  [{ ...app, annotations: { version: 1.1 } }, 'Put it in quotes.'],
])('core says how to write %j', (entry, fix) => {
  expect(renderValues({ ...LAB, ingresses: [entry] }).problems).toMatchObject([{ fix }]);
});
