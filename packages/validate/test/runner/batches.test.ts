// Results that share an entry or a build are those that each would have alone.
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { createRepo, writeFiles } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { ingress, overlay, reportOf } from './fixtures.js';
import { fluxKustomization, repository } from './flux.js';

/** A run's findings, and how often it ran a query of that name. */
async function counting(query, root) {
  let runs = 0;
  const onQuery = (name) => void (runs += Number(name === query));
  const { findings } = await reportOf(root, { onQuery });
  return { findings, runs };
}

it('checks a large output as a cold run does after one of its documents has changed', async () => {
  const services = (...faulty) =>
    toYamlStream(
      Array.from({ length: 120 }, (_, index) => ({
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: `s${index}`, namespace: 'web' },
        spec: { ports: [{ port: faulty.includes(index) ? 70_000 : 80 }] },
      })),
    );
  const root = createRepo(overlay('large', { 'services.yaml': services(3) }));
  const cold = await counting('documents', root);
  expect(cold.runs).toBeGreaterThan(2);

  writeFiles(root, { 'large/services.yaml': services(3, 77) });
  const warm = await counting('documents', root);
  expect(warm.findings.map(({ resource }) => resource)).toEqual([
    'Service/web/s3',
    'Service/web/s77',
  ]);
  expect(warm.findings).toEqual((await reportOf(root, { cache: false })).findings);
  // The document leaves one batch and may join another.
  expect([1, 2]).toContain(warm.runs);
});

it('fills one build in with the variables of each Flux Kustomization on its path', async () => {
  const deployer = (name, HOST) => ({
    [`clusters/home/${name}.yaml`]: toYaml(
      fluxKustomization(name, './app', { postBuild: { substitute: { NAME: name, HOST } } }),
    ),
  });
  const root = repository({
    ...deployer('a', 'a_1.example.com'),
    ...deployer('b', 'b_1.example.com'),
    ...overlay('app', { 'ingress.yaml': ingress('${NAME}', '${HOST}') }),
  });
  const run = async () => {
    const built = [];
    const { findings } = await reportOf(root, { onProgress: (done) => built.push(done) });
    const hosts = findings
      .filter(({ rule }) => rule === 'invalid-ingress')
      .map(({ resource, message }) => `${resource} ${/\w+\.example\.com/.exec(message)}`);
    return { hosts: hosts.sort(), builds: Math.max(0, ...built) };
  };
  const hosts = ['Ingress/web/a a_1.example.com', 'Ingress/web/b b_1.example.com'];
  expect(await run()).toEqual({ hosts, builds: 1 });
  expect(await run()).toEqual({ hosts, builds: 0 });

  writeFiles(root, deployer('b', 'b_2.example.com'));
  expect(await run()).toEqual({ hosts: hosts.with(1, 'Ingress/web/b b_2.example.com'), builds: 0 });
});
