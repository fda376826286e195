import { toYaml } from '@ws-shared/manifests';
import { describe, expect, test } from 'vitest';
import { chartRelease } from '../../src/settings/chart-versions.js';
import { traefiksOf } from '../../src/settings/traefiks.js';
import { keptFields, snapshotOf } from '../../src/snapshot/index.js';
import { isAssumed, originOf } from '../../src/traefik/traefik.js';

const object = (apiVersion, kind, name, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'edge' },
  ...rest,
});
const workload = (container, name = 'traefik', volumes = []) =>
  object('apps/v1', 'Deployment', name, {
    spec: {
      template: {
        metadata: { labels: { app: name } },
        spec: { containers: [{ image: 'traefik:v3.5.2', ...container }], volumes },
      },
    },
  });
const read = (resources, rest) => traefiksOf(snapshotOf(resources.map(keptFields), rest));
const ARGS = ['--providers.kubernetescrd', '--entryPoints.web.address=:80'];
const chart = (release) => ({
  unit: 'x',
  cause: 'chart',
  file: 'app.yaml',
  line: 7,
  namespace: 'edge',
  release: { name: 'traefik', chart: 'traefik', values: {}, ...release },
});

describe('a workload', () => {
  test('has its arguments read as Traefik reads them', () => {
    const args = [
      ...[
        '--entrypoints.webSecure.address=:8443',
        '--core.defaultRuleSyntax',
        'v2',
        '--ENTRYPOINTS.webSecure.http.tls.certresolver=le',
      ],
      ...['a@file', 'b@file'].map((name) => `--entrypoints.webSecure.http.middlewares=${name}`),
      ...['--providers.kubernetesingress=false', '--providers.kubernetesingress.ingressclass=x'],
      '--providers.kubernetesCRD.allowCrossNamespace',
    ];
    const service = object('v1', 'Service', 'lb', {
      spec: { selector: { app: 'traefik' }, ports: [{ port: 443, targetPort: 'tls' }] },
    });
    const [traefik] = read([
      workload({ args, ports: [{ name: 'tls', containerPort: 8443 }] }),
      service,
    ]);
    expect(traefik).toMatchObject({ version: '3.5.2', defaultRuleSyntax: 'v2' });
    expect(traefik.providers).toEqual({ kubernetesCRD: { allowCrossNamespace: true } });
    expect(traefik.entrypoints).toEqual({
      webSecure: {
        port: 8443,
        exposedPort: 443,
        tls: true,
        certResolver: 'le',
        middlewares: ['a@file', 'b@file'],
      },
    });
    expect(traefik.origin.source).toBe('the arguments of Deployment edge/traefik');
  });

  test('takes its environment only without arguments', () => {
    const env = [
      { name: 'TRAEFIK_PROVIDERS_KUBERNETESCRD', value: 'true' },
      { name: 'TRAEFIK_ENTRYPOINTS_LAN_ADDRESS', value: ':81' },
    ];
    expect(Object.keys(read([workload({ env })])[0].entrypoints)).toEqual(['lan']);
    expect(Object.keys(read([workload({ env, args: ARGS })])[0].entrypoints)).toEqual(['web']);
  });

  test('takes a mounted file in place of its arguments, and assumes what one of TOML says', () => {
    const text = toYaml({
      entryPoints: { lan: { address: ':81', http: { tls: {} } } },
      providers: { kubernetesIngress: {} },
    });
    const withFile = (key) =>
      read([
        workload(
          { args: ARGS, volumeMounts: [{ name: 'config', mountPath: '/etc/traefik' }] },
          'traefik',
          [{ name: 'config', configMap: { name: 'static' } }],
        ),
        object('v1', 'ConfigMap', 'static', { data: { [key]: text } }),
      ])[0];
    expect(withFile('traefik.yml').entrypoints).toEqual({ lan: { port: 81, tls: true } });
    const unread = withFile('traefik.toml');
    expect([isAssumed(unread, 'entrypoints'), isAssumed(unread, 'version')]).toEqual([true, false]);
  });

  test.each([
    [{ image: 'traefik/whoami:v3.0', args: ARGS }],
    [{ image: 'thomseddon/traefik-forward-auth:2', args: ARGS }],
    [{ args: ['--providers.file.directory=/routes'] }],
  ])('%j is no controller', (container) => {
    expect(read([workload(container)])[0].origin).toEqual({ from: 'assumed' });
  });

  test('with a variable in a provider has that assumed', () => {
    const [traefik] = read([
      workload({ args: [...ARGS, '--providers.kubernetescrd.ingressclass=$(CLASS)'] }),
    ]);
    expect([traefik.providers.kubernetesCRD, isAssumed(traefik, 'classes')]).toEqual([{}, true]);
  });
});

describe('values', () => {
  test.each([
    ['26.1.0', '2.11.0'],
    ['v34.4.0', '3.3.3'],
    ['^39.0.0', '3.6.15'],
    ['37.1.x', '3.5.3'],
    ['29.0.x', '3.0.4'],
    ['>=30.0.0', undefined],
    ['99.0.0', undefined],
    ['main', undefined],
    [undefined, undefined],
  ])('chart %s runs Traefik %s', (version, traefik) => {
    expect(chartRelease(version).traefik).toBe(traefik);
  });

  test.each([
    ['24.0.0', { redirectTo: 'websecure' }],
    ['33.0.0', { redirectTo: { port: 'websecure' } }],
    ['36.0.0', { redirections: { entryPoint: { to: 'websecure' } } }],
    ['41.0.0', { http: { redirections: { entryPoint: { to: 'websecure' } } } }],
  ])("chart %s's redirect is read, and so it is in k3s's HelmChartConfig", (version, web) => {
    const values = { ports: { web } };
    const config = object('helm.cattle.io/v1', 'HelmChartConfig', 'traefik', {
      spec: { valuesContent: toYaml(values) },
    });
    const [[own], [bundled]] = [read([], { unseen: [chart({ version, values })] }), read([config])];
    for (const { entrypoints } of [own, bundled]) expect(entrypoints.web.redirect.to).toBe(':443');
    expect([isAssumed(own, 'version'), isAssumed(bundled, 'version')]).toEqual([false, true]);
    expect(own.origin).toMatchObject({ from: 'read', file: 'app.yaml', line: 7 });
  });

  test('that were read in part prove nothing', () => {
    const [traefik] = read([], { unseen: [chart({ version: '40.0.0', isPartial: true })] });
    expect(isAssumed(traefik, 'entrypoints')).toBe(true);
  });
});

describe('ws-shared.yaml', () => {
  const two = [
    workload({ args: ARGS }, 'outer'),
    workload({ args: ['--providers.kubernetescrd', '--entrypoints.lan.address=:81'] }, 'inner'),
  ];

  test('wins, for all Traefiks or for one', () => {
    const environment = {
      name: 'lab',
      entrypoints: { web: { redirect: { to: ':443', scheme: null } } },
      traefik: { version: '2.11', allowCrossNamespace: true, plugins: null },
      traefiks: {
        'edge/inner': { allowCrossNamespace: false },
        third: { providers: ['kubernetesGateway'] },
      },
    };
    const [outer, inner, third] = read(two, { environment });
    expect(outer).toMatchObject({
      version: '2.11',
      plugins: [],
      providers: { kubernetesCRD: { allowCrossNamespace: true } },
    });
    expect(outer.entrypoints.web).toMatchObject({ port: 80, redirect: { to: ':443' } });
    expect(inner.providers.kubernetesCRD.allowCrossNamespace).toBe(false);
    expect(Object.keys(inner.entrypoints)).toEqual(['lan']);
    expect(Object.keys(third.providers)).toEqual(['kubernetesGateway']);
    expect(['version', 'providers'].map((name) => originOf(outer, name).from)).toEqual([
      'stated',
      'read',
    ]);
  });

  test("an overlay without a deployer borrows the repository's only Traefik, as an assumption", () => {
    const borrowing = (resources) =>
      read([], {
        elsewhere: { resources: [], unseen: [], installations: snapshotOf(resources).resources },
      })[0];
    expect(borrowing([two[0]])).toMatchObject({ name: 'outer', origin: { from: 'assumed' } });
    expect(borrowing(two).name).toBe('traefik');
  });
});
