import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority, issueServingCertificate } from '@ws-shared/certificates';
import { parseYamlValue, toYaml } from '@ws-shared/manifests';
import { crdsOf, startCluster } from '@ws-shared/test-cluster';
import { exampleRepo, writeFiles, wsShared } from '@ws-shared/testkit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { build, deploy, resourcesIn } from './deployment.js';
import { addGuardedApp, startSignOn } from './guarded-app.js';

const INTERNAL = 'lab.local.ctoaas.co';
const PUBLIC = 'lab.ctoaas.co';

let cluster, signOn, traefik, ca;

beforeAll(async () => {
  [cluster, signOn] = await Promise.all([startCluster(), startSignOn()]);
  await cluster.installCrds(crdsOf('gateway-api'), crdsOf('traefik'));
});

afterAll(async () => {
  signOn?.stop();
  await cluster?.stop();
});

/** The Service that answers, or the status. It fails unless the certificate is `ca`'s, for the host. */
async function reach(entrypoint, url) {
  const { status, echo } = await traefik.send(entrypoint, url, { ca });
  return echo?.service ?? status;
}

/** Traefik has one pool of certificates, so a refusal need not come with a valid one. */
async function statusOf(entrypoint, url) {
  return (await traefik.send(entrypoint, url)).status;
}

async function succeed(repo, ...args) {
  const result = await wsShared(repo, args);
  expect(result.exitCode, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

/** Fills the Secrets as cert-manager would: each for the hosts that its Ingress lists, no more. */
function issuedSecrets(resources, authority) {
  const asking = resources.filter(
    ({ metadata }) => metadata.annotations?.['cert-manager.io/cluster-issuer'],
  );
  return Promise.all(
    asking.flatMap(({ metadata: { namespace }, spec }) =>
      spec.tls.map(async ({ hosts, secretName: name }) => {
        const { cert, key } = await issueServingCertificate(authority, hosts, { days: 1 });
        const stringData = { 'tls.crt': cert, 'tls.key': key };
        return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData };
      }),
    ),
  );
}

function switchToGateways(repo) {
  const config = parseYamlValue(readFileSync(join(repo, 'ws-shared.yaml'), 'utf8'), 'config');
  const { lab } = config.environments;
  Object.assign(lab.values, {
    gateway: { enabled: true },
    tls: { enabled: true, selfSigned: true },
  });
  if (lab.namespaces)
    lab.namespaces.traefik = { packages: { 'traefik-gateway': { enabled: true } } };
  else delete lab.expectations;
  writeFiles(repo, { 'ws-shared.yaml': toYaml(config) });
  return succeed(repo, 'generate');
}

function servesTheLab(allowListEntrypoint) {
  it.for([
    ['websecure', `https://kargo.${PUBLIC}/`, 'kargo-api'],
    ['websecure', `https://kargo.${PUBLIC}/webhooks/github`, 'kargo-external-webhooks-server'],
    ['internalsecure', `https://kargo.${INTERNAL}/projects`, 'kargo-api'],
    ['internalsecure', `https://argocd.${INTERNAL}/`, 'argocd-server'],
    ['internalsecure', `https://rollouts.${INTERNAL}/`, 'argo-rollouts-dashboard'],
    ['internalsecure', `https://whoami.${INTERNAL}/`, 'whoami'],
  ])('on %s answers %s from %s, with its certificate', async ([entrypoint, url, service]) => {
    expect(await reach(entrypoint, url)).toBe(service);
  });

  it.for(['argocd', 'kargo'])(
    'refuses the confined host of %s on public entrypoints',
    async (app) => {
      expect(await statusOf('websecure', `https://${app}.${INTERNAL}/`)).toBe(404);
      expect(await statusOf('web', `http://${app}.${INTERNAL}/`)).toBe(404);
    },
  );

  it('lets only listed addresses reach an internal host', async () => {
    expect(await reach(allowListEntrypoint, `https://far.${INTERNAL}/`)).toBe(403);
    expect(await reach(allowListEntrypoint, `https://near.${INTERNAL}/`)).toBe('near');
    expect(await reach('websecure', `https://far.${PUBLIC}/`)).toBe('far');
  });

  it('sends both hosts through single sign-on', async () => {
    for (const [entrypoint, host] of [
      ['websecure', `portal.${PUBLIC}`],
      ['internalsecure', `portal.${INTERNAL}`],
    ]) {
      const stranger = await traefik.send(entrypoint, `https://${host}/`, { ca });
      expect(stranger).toMatchObject({
        status: 302,
        headers: { location: `https://login.example.com/${host}` },
      });
      const headers = { cookie: 'login=good' };
      const { echo } = await traefik.send(entrypoint, `https://${host}/`, { ca, headers });
      expect(echo).toMatchObject({ service: 'portal', headers: { 'x-user': 'tester' } });
    }
  });
}

describe('the examples as Ingresses', () => {
  describe('in lab', () => {
    beforeAll(async () => {
      const lab = exampleRepo('k8s-lab');
      addGuardedApp(lab, signOn.port);
      const resources = [...build(lab, 'lab'), ...build(exampleRepo('argocd-eda'), 'lab')];
      const authority = await createAuthority('issuer', { days: 1 });
      ca = authority.cert;
      traefik = await deploy(cluster, [
        ...resources,
        ...(await issuedSecrets(resources, authority)),
      ]);
      return traefik.stop;
    });

    servesTheLab('websecure');

    it("serves argocd-eda's chart entry and its managed Ingress", async () => {
      expect(await reach('websecure', `https://rabbitmq.${INTERNAL}/`)).toBe('eda-mesh-rabbitmq');
      expect(await reach('websecure', `https://backstage.${INTERNAL}/catalog`)).toBe('backstage');
    });

    it('has no certificate for a host that no Ingress names, and no plain HTTP', async () => {
      await expect(reach('websecure', `https://other.${PUBLIC}/`)).rejects.toThrow(/certificate/);
      expect(await statusOf('web', `http://kargo.${PUBLIC}/`)).toBe(404);
    });
  });

  it('in local answer plain HTTP at every URL that `routes` lists', async () => {
    const repos = [exampleRepo('k8s-lab'), exampleRepo('argocd-eda')];
    traefik = await deploy(
      cluster,
      repos.flatMap((repo) => build(repo, 'local')),
      false,
    );
    onTestFinished(traefik.stop);
    for (const repo of repos) {
      const { routes } = JSON.parse(await succeed(repo, 'routes', '--env', 'local', '--json'));
      expect(routes.length).toBeGreaterThan(2);
      for (const { url, backend } of routes) {
        const { namespace, service, port } = (await traefik.send('web', url)).echo;
        expect([port.port, port.name].map((id) => `${namespace}/${service}:${id}`)).toContain(
          backend,
        );
      }
    }
  });
});

describe('the examples as Gateway API', () => {
  let lab, resources;

  beforeAll(async () => {
    lab = exampleRepo('k8s-lab');
    addGuardedApp(lab, signOn.port);
    const eda = exampleRepo('argocd-eda');
    // Its Ingress is written by hand, so it stays one.
    rmSync(join(eda, 'apps/backstage'), { recursive: true });
    await Promise.all([lab, eda].map(switchToGateways));
    const made = JSON.parse(await succeed(lab, 'certs', '--env', 'lab', '--json'));
    ca = readFileSync(join(lab, made.ca.file), 'utf8');
    resources = [...build(lab, 'lab'), ...build(eda, 'lab')];
    const secrets = resourcesIn(readFileSync(join(lab, made.file), 'utf8'));
    traefik = await deploy(cluster, [...resources, ...secrets]);
    return traefik.stop;
  });

  servesTheLab('internalsecure');

  it("has no Ingress left, and serves another repository's route", async () => {
    expect(resources.filter(({ kind }) => kind === 'Ingress')).toEqual([]);
    expect(await reach('internalsecure', `https://rabbitmq.${INTERNAL}/`)).toBe(
      'eda-mesh-rabbitmq',
    );
  });

  it.for([
    ['web', PUBLIC],
    ['internal', INTERNAL],
  ])('redirects HTTP on %s to HTTPS', async ([entrypoint, suffix]) => {
    expect(await traefik.send(entrypoint, `http://kargo.${suffix}/a?b`)).toMatchObject({
      status: 301,
      headers: { location: `https://kargo.${suffix}/a?b` },
    });
  });

  it('is what `route` and the expectations say', async () => {
    const ask = async (...args) =>
      JSON.parse(await succeed(lab, 'route', ...args, '--env', 'lab', '--json'));
    expect(await ask(`https://argocd.${INTERNAL}/`)).toMatchObject({
      entrypoint: 'internalsecure',
      match: { service: 'argocd-server', exposure: 'confined' },
    });
    expect(
      (await ask(`https://argocd.${INTERNAL}/`, '--entrypoint', 'websecure')).match,
    ).toBeNull();
    expect(JSON.parse(await succeed(lab, 'validate', '--env', 'lab', '--json')).findings).toEqual(
      [],
    );
  });
});
