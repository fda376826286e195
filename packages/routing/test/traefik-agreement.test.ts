import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority, issueServingCertificate } from '@ws-shared/certificates';
import { parseYaml } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { requestFor, simulate } from '@ws-shared/routing/matching';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import {
  crdsOf,
  freePort,
  startCluster,
  startEchoBackends,
  startServer,
  startTraefik,
} from '@ws-shared/test-cluster';
import { PROPERTY_SEED, tempDir } from '@ws-shared/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { object } from './manifests.js';
import { AUTH_ADDRESS, foundation, PASSWORD, traefikSet } from './traefik-sets.js';

const port = await freePort();
const ports = { web: await freePort(), websecure: await freePort(), internal: await freePort() };
const MIXES = [
  ['IngressRoute'],
  ['IngressRoute', 'Ingress'],
  ['HTTPRoute'],
  ['Ingress'],
  ['IngressRoute', 'Ingress', 'HTTPRoute'],
  ['IngressRoute'],
];
const sets = Array.from({ length: 60 }, (_, index) =>
  fc.sample(traefikSet(`s${index}`, MIXES[index % MIXES.length], { port, ports }, 60), {
    numRuns: 1,
    seed: PROPERTY_SEED * 100 + index,
    unbiased: true,
  }),
).flat();

const nginxSets = Array.from({ length: Number(process.env.WS_SHARED_TEST_CASES ?? 25) }).flatMap(
  (_, index) =>
    fc.sample(traefikSet(`n${index}`, ['nginx'], { port, ports }, 30), {
      numRuns: 1,
      seed: PROPERTY_SEED * 1000 + index,
      unbiased: true,
    }),
);
const NGINX = '--providers.kubernetesIngressNGINX';

/** Its Service has one name with one that the sets use. */
const COLLIDING = {
  entrypoint: 'internal',
  url: 'http://collides.example.com/',
  method: 'GET',
  headers: {},
  from: '127.0.0.1',
};

const PERMISSIVE = [
  '--providers.kubernetesCRD.allowCrossNamespace',
  '--providers.kubernetesCRD.allowExternalNameServices',
  '--providers.kubernetesIngress.allowExternalNameServices',
  '--entrypoints.internal.http.middlewares=shop-add@kubernetescrd',
  '--entrypoints.web.forwardedHeaders.trustedIPs=127.0.0.2/32',
];
/** Each run sends a third of every set's requests. */
const RUNS = [
  { program: 'traefik', name: 'as its chart runs it', args: [NGINX] },
  {
    program: 'traefik',
    name: 'allowing everything',
    strictPrefixMatching: true,
    args: [
      ...PERMISSIVE,
      '--providers.precedence=kubernetesgateway,kubernetescrd,kubernetes',
      `${NGINX}.httpEntryPoint=web`,
      `${NGINX}.httpsEntryPoint=websecure`,
      `${NGINX}.strictValidatePathType=false`,
      '--entrypoints.web.asDefault',
      '--entrypoints.websecure.asDefault',
    ],
  },
  {
    program: 'traefik',
    name: 'with the old syntax, one class and a redirect',
    args: [
      '--core.defaultRuleSyntax=v2',
      '--providers.kubernetesIngress.ingressClass=traefik',
      '--entrypoints.web.http.redirections.entryPoint.to=websecure',
      '--entrypoints.web.http.redirections.entryPoint.priority=52',
    ],
  },
  { program: 'traefik36', name: 'allowing everything', args: [...PERMISSIVE, NGINX] },
  { program: 'traefik2', name: 'as its chart runs it', args: [] },
];

/** What the client sees of one course. */
function predicted({ steps, response }, headers) {
  const isSignedIn = ({ type }) => type !== 'digestAuth' && headers.authorization === PASSWORD;
  if (steps.some((step) => step.gate?.by === 'authentication' && !isSignedIn(step))) return '401';
  const { outcome, status, location, backend, path } = response;
  if (backend) return `${backend.namespace}/${backend.name} ${path}`;
  return [status ?? outcome, location].filter(Boolean).join(' ');
}

async function observed(traefik, { entrypoint, url, method, headers, from }) {
  const reply = await traefik.send(entrypoint, url, { method, headers, from }).catch((error) => {
    if (!['ECONNRESET', 'EPROTO'].includes(error.code)) throw error;
  });
  if (reply === undefined) return 'no-handshake';
  const { echo, status } = reply;
  return echo
    ? `${echo.namespace}/${echo.service} ${echo.url}`
    : [status, reply.headers.location].filter(Boolean).join(' ');
}

/** What a request put to the test. A fault counts only if its route is for the request's host. */
function occurrences({ winners, losers, steps, response, route, alternatives }) {
  const faults = [
    ...winners,
    ...losers.map((loser) => loser.route).filter(({ host }) => host !== ''),
  ]
    .flatMap((one) => [one, ...one.children])
    .flatMap((one) => [one.dropped, one.failing?.fault]);
  return [
    winners[0]?.kind,
    winners[0]?.provider,
    route?.parent && 'parentRefs',
    response.outcome,
    alternatives.some((other) => other.route !== route) && 'tie',
    response.backend?.namesakes?.length && 'name-collision',
    response.backend?.place.subject.resource.kind === 'TraefikService' && 'TraefikService',
    ...steps.filter(({ effect }) => !effect.startsWith('does not apply')).map(({ type }) => type),
    ...new Set(faults.map((fault) => fault?.code)),
  ].filter(Boolean);
}

describe('**Feature: ingress-management, Property 60: route agrees with real Traefik**', () => {
  let cluster, backends, authenticator, resources;
  const seen = { traefik: {}, traefik36: {}, traefik2: {} };

  beforeAll(async () => {
    cluster = await startCluster();
    const folder = crdsOf('traefik');
    const [name] = readdirSync(folder).filter((one) => /\.ya?ml$/.test(one));
    const file = join(folder, name);
    // Traefik 2 waits for the CRDs of both its API groups.
    const old = parseYaml(readFileSync(file, 'utf8'), file).map((crd) =>
      JSON.stringify(crd).replaceAll('traefik.io"', 'traefik.containo.us"'),
    );
    await cluster.installCrds(
      crdsOf('gateway-api'),
      file,
      tempDir({ 'old.yaml': old.join('\n---\n') }),
    );
    authenticator = await startServer(({ headers }, response) =>
      response.writeHead(headers.authorization === PASSWORD ? 200 : 401).end(),
    );
    const { cert, key } = await issueServingCertificate(
      await createAuthority('tests', { days: 1 }),
      ['example.com'],
      { days: 1 },
    );
    const shared = foundation({
      port,
      authAddress: `http://127.0.0.1:${authenticator.port}`,
      certificate: { 'tls.crt': cert, 'tls.key': key },
    });
    backends = await startEchoBackends(
      shared.filter(({ kind }) => kind === 'Service'),
      { onOwnAddresses: true },
    );
    await cluster.apply(...shared, ...backends.slices);
    const own = JSON.parse(
      JSON.stringify([...sets, ...nginxSets].flatMap((set) => set.resources)).replaceAll(
        AUTH_ADDRESS,
        `http://127.0.0.1:${authenticator.port}`,
      ),
    );
    const answers = await Promise.all(own.map((resource) => cluster.create(resource)));
    expect(answers.filter(({ status }) => status !== 201).map(({ body }) => body.message)).toEqual(
      [],
    );
    resources = [...shared, ...own];
  });

  afterAll(async () => {
    backends?.stop();
    authenticator?.stop();
    await cluster?.stop();
  });

  it.for(RUNS.map((run, index) => ({ ...run, index })))(
    '$program $name',
    async ({ index, ...options }) => {
      if (options.program === 'traefik2') {
        // Traefik 2.11.2 never finishes building a TraefikService that contains itself.
        const circle = resources.find(({ metadata }) => metadata.name === 'circle');
        await cluster.request('DELETE', await cluster.pathOf(circle));
        resources = resources.filter((resource) => resource !== circle);
      }
      const traefik = await startTraefik(cluster, {
        ...options,
        entrypoints: ports,
        withCrds: true,
      });
      onTestFinished(traefik.stop);
      // The simulation reads its settings from the arguments, as it does in a repository.
      const container = {
        name: 'traefik',
        image: `traefik:v${traefik.version}`,
        args: traefik.args,
      };
      const workload = object('apps/v1', 'Deployment', 'traefik', {
        template: { spec: { containers: [container] } },
      });
      const snapshot = snapshotOf([...resources, workload], { isDeployed: true });
      expect(routesOf(snapshot).find((route) => route.traefik).traefik).toMatchObject({
        version: traefik.version,
        origin: { from: 'read' },
      });

      const counts = seen[options.program];
      const disagreements = [];
      const own = sets.flatMap((set) =>
        set.requests.filter((_, position) => position % 3 === index % 3),
      );
      if (options.args.some((arg) => arg.startsWith(NGINX))) {
        own.push(...nginxSets.flatMap((set) => set.requests));
        const loaded = { ...COLLIDING, entrypoint: 'web', url: 'http://nginx.example.com/' };
        await expect.poll(() => observed(traefik, loaded), { timeout: 30_000 }).not.toBe('404');
      }
      for (const request of [...own, COLLIDING]) {
        const { entrypoint, url, method, headers, from } = request;
        const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
        const trace = simulate(snapshot, requestFor(url, { method, headers: lines, from }), {
          entrypoint,
        });
        const expected = [trace, ...trace.alternatives].map((course) => predicted(course, headers));
        const actual = await observed(traefik, request);
        if (!expected.includes(actual) && trace.response.outcome !== 'unknown') {
          const way = trace.steps.map(({ name }) => name).join(' > ');
          disagreements.push(
            `${method} ${url} ${lines} from ${from}: ${actual}, not ${expected.join(' or ')} (${way})`,
          );
        }
        for (const name of ['requests', ...new Set(occurrences(trace))])
          counts[name] = (counts[name] ?? 0) + 1;
      }
      expect(disagreements).toEqual([]);
    },
  );

  it('met each kind, middleware and way of being dropped', async ({ annotate }) => {
    await annotate(JSON.stringify(seen));
    const { traefik: latest, traefik36, traefik2 } = seen;
    const wanted = [
      ...[
        'Ingress',
        'IngressRoute',
        'HTTPRoute',
        'parentRefs',
        'TraefikService',
        'name-collision',
        'kubernetesIngressNGINX',
        'rewriteTarget',
      ],
      ...['forwarded', 'redirect', 'refused', 'error', 'none', 'no-handshake'],
      ...[
        'stripPrefix',
        'stripPrefixRegex',
        'addPrefix',
        'replacePath',
        'replacePathRegex',
        'redirectScheme',
        'redirectRegex',
      ],
      ...[
        'ipAllowList',
        'ipWhiteList',
        'basicAuth',
        'digestAuth',
        'forwardAuth',
        'headers',
        'chain',
        'URLRewrite',
        'RequestRedirect',
      ],
      ...[
        'missing-service',
        'missing-middleware',
        'missing-secret',
        'missing-tls-option',
        'missing-gateway',
        'bare-middleware',
        'no-such-port',
      ],
      ...[
        'not-admitted',
        'no-reference-grant',
        'listener-port',
        'no-backend',
        'unreadable-annotation',
        'invalid-rule',
        'unmet-rule',
      ],
      ...[
        'invalid-route',
        'invalid-middleware',
        'old-api-group',
        'not-watched',
        'unknown-entrypoint',
        'cross-namespace',
        'external-name',
      ],
    ];
    expect(wanted.filter((name) => !latest[name])).toEqual([]);
    expect(latest.requests).toBeGreaterThanOrEqual(3000);
    // Agreement means little if nothing matches, or if ties excuse most answers.
    for (const counts of [latest, traefik36, traefik2]) {
      expect(counts.requests - counts.none).toBeGreaterThanOrEqual(300);
      expect(counts.unknown ?? 0).toBeLessThan(counts.requests / 50);
      expect(counts.tie ?? 0).toBeLessThan(counts.requests / 10);
    }
  });
});
