import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { createRepo, wsShared } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { ingress, middleware, object } from '../../../routing/test/manifests.js';

const TRAEFIK = 'traefik.io/v1alpha1';
const application = (name, namespace, source) =>
  object(
    'argoproj.io/v1alpha1',
    'Application',
    name,
    {
      project: 'default',
      source,
      destination: { server: 'https://kubernetes.default.svc', namespace },
    },
    { namespace: 'argocd' },
  );
const chart = (name, targetRevision, valuesObject) =>
  application(name, name, {
    repoURL: 'https://charts.example.com',
    chart: name,
    targetRevision,
    helm: { valuesObject },
  });
const web = { name: 'web', port: 80 };

const root = createRepo({
  'argocd/traefik.yaml': toYaml(
    chart('traefik', '39.0.0', {
      ports: {
        web: { http: { redirections: { entryPoint: { to: 'websecure', scheme: 'https' } } } },
        postgres: { port: 5432 },
      },
    }),
  ),
  'argocd/grafana.yaml': toYaml(
    chart('grafana', '1.0.0', { ingress: { enabled: true, hosts: ['grafana.example.com'] } }),
  ),
  'argocd/shop.yaml': toYaml(
    application('shop', 'shop', { repoURL: 'https://git.example.com/lab.git', path: 'shop' }),
  ),
  'shop/all.yaml': toYamlStream([
    middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
    middleware('sso', { forwardAuth: { address: 'http://sso.auth.svc' } }),
    middleware('strip', { stripPrefix: { prefixes: ['/api'] } }),
    middleware('again', { redirectRegex: { regex: '^https://(.*)', replacement: 'http://${1}' } }),
    object(TRAEFIK, 'IngressRoute', 'shop', {
      entryPoints: ['websecure'],
      routes: [
        {
          match: 'Host(`shop.example.com`) && PathPrefix(`/api`)',
          middlewares: ['office', 'sso', 'strip'].map((name) => ({ name })),
          services: [web],
        },
        { match: 'Host(`loop.example.com`)', middlewares: [{ name: 'again' }], services: [web] },
      ],
      tls: { secretName: 'shop' },
    }),
    object(TRAEFIK, 'IngressRouteTCP', 'db', {
      entryPoints: ['postgres'],
      routes: [{ match: 'HostSNI(`*`)', services: [{ name: 'db', port: 5432 }] }],
    }),
    ingress('any', [['*.example.com', 'Prefix', '/fallback', 'web']]),
    object('cert-manager.io/v1', 'Certificate', 'shop', {
      secretName: 'shop',
      dnsNames: ['*.example.com'],
    }),
    object('v1', 'Service', 'web', {
      selector: { app: 'web' },
      ports: [{ port: 80, targetPort: 8080 }],
    }),
    object('v1', 'Service', 'db', { ports: [{ port: 5432 }] }),
    object('apps/v1', 'Deployment', 'web', {
      template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web' }] } },
    }),
  ]),
});
const run = async (...args) => (await wsShared(root, [...args, '--offline'])).stdout;
const json = async (...args) => JSON.parse(await run(...args, '--json'));

describe('route', () => {
  it("shows each step to the pods, and where Traefik's settings came from", async () => {
    expect(await run('route', 'http://shop.example.com/api/users', '--follow'))
      .toMatchInlineSnapshot(`
        "http://shop.example.com/api/users → 301 redirect to https://shop.example.com/api/users → shop/web:80  (environment default, entrypoint web)

        Steps:
          entrypoint  web takes plain HTTP
          middleware  redirect of entrypoint web (redirectScheme) redirects to https://shop.example.com/api/users (301)
          response    301, Location: https://shop.example.com/api/users

        Then GET https://shop.example.com/api/users:
          entrypoint  websecure terminates TLS
          router      IngressRoute/shop/shop matches Prefix /api, at priority 46
          gate        shop-office@kubernetescrd (ipAllowList) lets only 10.0.0.0/8 through; others get 403 (shop/all.yaml:6)
          gate        shop-sso@kubernetescrd (forwardAuth) lets through only what http://sso.auth.svc approves (shop/all.yaml:16)
          middleware  shop-strip@kubernetescrd (stripPrefix) makes the path /users (shop/all.yaml:25)
          backend     shop/web:80 gets /users
          pods        Deployment/shop/web takes it on port 8080
          response    the backend's

        note: Some routes were left out, so this may be wrong.

        Traefik 3.6.7: settings read from the values of the chart traefik 39.0.0 (argocd/traefik.yaml:10)
        "
      `);
  });

  it('runs an allow-list on the address of --from', async () => {
    const ask = (from) => json('route', 'https://shop.example.com/api/users', '--from', from);
    expect(await ask('203.0.113.7')).toMatchObject({
      outcome: 'error',
      match: null,
      trace: { response: { outcome: 'refused', status: 403 } },
    });
    expect(await ask('10.0.0.1')).toMatchObject({
      outcome: 'match',
      match: { service: 'web' },
      certificate: '*.example.com in Secret shop/shop, from Certificate/shop/shop',
      trace: { response: { backend: 'shop/web:80', path: '/users' } },
    });
  });

  it('ends a loop of redirects', async () => {
    expect(await json('route', 'https://loop.example.com', '--follow')).toMatchObject({
      summary: 'a redirect loop',
      trace: { isLoop: true },
    });
  });

  it('cannot tell for a host in the values of a chart, even where a wildcard would take it', async () => {
    expect(await json('route', 'https://grafana.example.com/fallback')).toMatchObject({
      outcome: 'unknown',
      summary: 'cannot tell',
      match: null,
      losers: [{ resource: 'Ingress/shop/any' }],
      unseen: [{ file: 'argocd/grafana.yaml' }],
    });
    expect(await run('route', 'http://grafana.example.com', '--follow')).toMatch(
      /^\S+ → 301 redirect to \S+ → cannot tell/,
    );
  });
});

it('routes shows authentication, TCP routes and declared hosts', async () => {
  expect(await run('routes')).toMatchInlineSnapshot(`
    "Environment default
    URL                             MATCH            BACKEND       EXPOSURE  AUTH           TLS   ENTRY
    tcp://*                         TCP connections  shop/db:5432  public    none known     -     postgres
    https://*.example.com/fallback  Prefix           shop/web:80   unknown   none known     -     every entrypoint
    https://loop.example.com/       Prefix           shop/web:80   unknown   redirect only  shop  websecure
    https://shop.example.com/api    Prefix           shop/web:80   confined  forwardAuth    shop  websecure

    Hosts in the values of charts that were not rendered, in environment default
    grafana.example.com  argocd/grafana.yaml:17
    "
  `);
});

it("doctor says where Traefik's settings came from", async () => {
  expect((await json('doctor')).traefiks).toMatchObject([
    { version: '3.6.7', sources: [{ from: 'read', file: 'argocd/traefik.yaml' }] },
  ]);
});
