import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml, toYamlStream } from '@ws-shared/manifests';
import {
  commitAll,
  exampleRepo,
  git,
  kustomizeBuild,
  projectRoot,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';

// A build costs far more than a case, so each of five runs puts twenty cases through one build.
const RUNS = { numRuns: 5 };
const BATCH = { minLength: 20, maxLength: 20 };
const MANAGED = { 'ingress.ctoaas.co/managed': 'true' };
const ISSUER = 'cert-manager.io/cluster-issuer';
const LAB = 'lab.local.ctoaas.co';

const label = fc.stringMatching(/^x[a-z0-9]{1,6}(-[a-z0-9]{1,4})?$/);
const names = fc.uniqueArray(label, BATCH);
const environment = fc.record({
  suffix: label.map((name) => `${name}.example.com`),
  issuer: fc.option(label, { freq: 3 }),
});

function ingress(name, host, labels, service = 'backstage') {
  const backend = { service: { name: service, port: { name: 'http' } } };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'backstage', ...(labels && { labels }) },
    spec: { rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] },
  };
}

function built(root, folder) {
  const ingresses = parseYaml(kustomizeBuild(join(root, folder)), folder).filter(
    ({ kind }) => kind === 'Ingress',
  );
  return Object.fromEntries(ingresses.map((resource) => [resource.metadata.name, resource]));
}

function setEntries(root, folder, entries) {
  const file = `${folder}/kustomization.yaml`;
  const [content] = parseYaml(readFileSync(join(root, file), 'utf8'), file);
  content.helmCharts[0].valuesInline.ingresses = entries;
  writeFiles(root, { [file]: toYaml(content) });
}

const setBackstage = (root, ingresses) =>
  writeFiles(root, { 'apps/backstage/base/ingresses.yaml': toYamlStream(ingresses) });

async function setLab(root, { suffix, issuer }) {
  const values = {
    domains: { localDomainSuffix: suffix },
    tls: { enabled: issuer !== null, issuer },
  };
  writeFiles(root, { 'ws-shared.yaml': toYaml({ version: 1, environments: { lab: { values } } }) });
  expect(await wsShared(root, ['generate'])).toMatchObject({ exitCode: 0 });
}

function expectServed({ metadata, spec }, host, issuer) {
  expect(spec.rules.map((rule) => rule.host)).toEqual([host]);
  expect(spec.tls).toEqual(
    issuer ? [{ hosts: [host], secretName: expect.stringMatching(/-tls$/) }] : undefined,
  );
  expect(metadata.annotations?.[ISSUER]).toBe(issuer ?? undefined);
}

it('**Feature: ingress-management, Property 14: Kustomize build validation**', async () => {
  const root = exampleRepo('argocd-eda');
  const folder = 'apps/rabbitmq/overlays/lab';
  await fc.assert(
    fc.asyncProperty(environment, names, async (lab, services) => {
      setEntries(
        root,
        folder,
        services.map((name) => ({ service: { name } })),
      );
      await setLab(root, lab);
      const output = built(root, folder);
      for (const name of services)
        expectServed(output[`${name}-ingress`], `${name}.${lab.suffix}`, lab.issuer);
      expect(
        await wsShared(root, ['validate', folder, '--checks', 'own', '--strict']),
      ).toMatchObject({ exitCode: 0 });
    }),
    RUNS,
  );
});

it('**Feature: ingress-management, Property 15: Environment-specific ingress transformation testing**', async () => {
  const root = exampleRepo('argocd-eda');
  await fc.assert(
    fc.asyncProperty(
      environment,
      names,
      fc.array(fc.boolean(), BATCH),
      async (lab, hosts, isManaged) => {
        const written = hosts.map((host, index) =>
          ingress(host, host, isManaged[index] ? MANAGED : undefined),
        );
        setBackstage(root, written);
        await setLab(root, lab);
        const output = built(root, 'apps/backstage/overlays/lab');
        hosts.forEach((host, index) => {
          if (isManaged[index]) expectServed(output[host], `${host}.${lab.suffix}`, lab.issuer);
          else expect(output[host]).toEqual(written[index]);
        });
      },
    ),
    RUNS,
  );
});

it('**Feature: ingress-management, Property 16: ArgoCD ingress domain testing**', () => {
  const root = exampleRepo('k8s-lab');
  const folder = 'apps/argocd/overlays/lab';
  expectServed(built(root, folder)['argocd-server-ingress'], `argocd.${LAB}`, 'letsencrypt-prod');
  const service = { name: 'argocd-server', namespace: 'argocd' };
  fc.assert(
    fc.property(names, fc.array(fc.option(label), BATCH), (domains, subdomains) => {
      const entries = domains.map((name, index) => ({
        service,
        ingress: { name },
        domains: { name, subdomain: subdomains[index] },
      }));
      setEntries(root, folder, entries);
      const output = built(root, folder);
      domains.forEach((name, index) => {
        expectServed(
          output[name],
          [subdomains[index], name, LAB].filter(Boolean).join('.'),
          'letsencrypt-prod',
        );
      });
    }),
    RUNS,
  );
});

it('**Feature: ingress-management, Property 17: Backstage ingress domain testing**', () => {
  const root = exampleRepo('argocd-eda');
  const expectInternal = (hosts) => {
    const [lab, local] = ['lab', 'local'].map((name) =>
      built(root, `apps/backstage/overlays/${name}`),
    );
    for (const host of hosts) {
      expectServed(lab[host], `${host}.${LAB}`, 'letsencrypt-prod');
      expectServed(local[host], `${host}.127.0.0.1.nip.io`, null);
    }
  };
  expectInternal(['backstage']);
  fc.assert(
    fc.property(names, (hosts) => {
      setBackstage(
        root,
        hosts.map((host) => ingress(host, host, MANAGED)),
      );
      expectInternal(hosts);
    }),
    RUNS,
  );
});

it('**Feature: ingress-management, Property 18: Regression prevention through continuous integration**', async () => {
  const root = exampleRepo('argocd-eda');
  const workflow = readFileSync(join(projectRoot, 'examples/ci/validate.yaml'), 'utf8');
  expect(workflow).toContain('pull_request');
  expect(workflow).toMatch(/uses: \.\/libs\/workspace-shared\n[^]*new-only: true/);
  // What the action runs with those inputs. Its script has a test of its own.
  const step = 'validate --format github --affected --base=main --new-only'.split(' ');
  const CHANGES = {
    fine: (name) => ingress(name, `${name}.example.com`),
    untransformed: (name) => ingress(name, name, MANAGED),
    invalid: (name) => ingress(name, `${name}_.example.com`),
    elsewhere: (name) => ingress(name, `${name}.127.0.0.1.nip.io`, MANAGED),
    taken: (name) => ingress(name, `backstage.${LAB}`, undefined, 'impostor'),
  };
  const kinds = fc.array(fc.constantFrom(...Object.keys(CHANGES)), BATCH);
  const allFine = [fc.sample(names, 1)[0], Array(BATCH.maxLength).fill('fine')];
  await fc.assert(
    fc.asyncProperty(names, kinds, async (apps, changes) => {
      git(root, 'checkout', '--quiet', '--detach', 'main');
      const files = apps.map((name, index) => [
        `apps/new/overlays/lab/${name}.yaml`,
        toYaml(CHANGES[changes[index]](name)),
      ]);
      commitAll(root, 'Add routes', {
        ...Object.fromEntries(files),
        'apps/new/overlays/lab/kustomization.yaml': toYaml({
          resources: apps.map((name) => `${name}.yaml`),
        }),
      });
      const { exitCode, stdout } = await wsShared(root, step);
      const blamed = [
        ...stdout.matchAll(/^::error .*file=apps\/new\/overlays\/lab\/([\w-]+)\.yaml/gm),
      ].map(([, name]) => name);
      const faulty = apps.filter((_, index) => changes[index] !== 'fine');
      expect(new Set(blamed)).toEqual(new Set(faulty));
      expect(exitCode).toBe(faulty.length > 0 ? 1 : 0);
    }),
    { numRuns: RUNS.numRuns + 1, examples: [allFine] },
  );
});
