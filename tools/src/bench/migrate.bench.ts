import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { cliPath, copyShared, tempDir } from '@ws-shared/testkit';
import { compare, timeProgram, type Benchmark } from './measure.js';

const SUFFIX = 'lab.local.example.com';
const OVERLAY = 'apps/shop/overlays/lab';

function ingress(name: string): string {
  const backend = { service: { name, port: { number: 80 } } };
  const rule = {
    host: `${name}.${SUFFIX}`,
    http: { paths: [{ path: '/', pathType: 'Prefix', backend }] },
  };
  return toYaml({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'shop' },
    spec: { ingressClassName: 'traefik', rules: [rule] },
  });
}

function migration(count: number): () => number {
  const names = Array.from({ length: count }, (_, index) => `app-${index}`);
  const cwd = tempDir({
    'ws-shared.yaml': toYaml({
      environments: { lab: { values: { domains: { localDomainSuffix: SUFFIX } } } },
    }),
    [`${OVERLAY}/kustomization.yaml`]: toYaml({ resources: names.map((name) => `${name}.yaml`) }),
    ...Object.fromEntries(names.map((name) => [`${OVERLAY}/${name}.yaml`, ingress(name)])),
  });
  copyShared(join(cwd, 'libs/workspace-shared'));
  // A run that left Ingresses alone would be quick for the wrong reason.
  const plan = execFileSync(process.execPath, [cliPath, 'migrate'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (!plan.includes(`${count} of ${count} can be migrated`)) throw new Error(plan.slice(-500));
  return () => timeProgram(process.execPath, [cliPath, 'migrate'], { cwd });
}

export const benchmark: Benchmark = () => {
  const [large, small] = compare(3, migration(1000), migration(100));
  return [
    {
      name: 'migrate of 1,000 Ingresses against 100',
      detail: `${large.toFixed(0)} ms against ${small.toFixed(0)} ms`,
      value: large / small,
      unit: '×',
      target: { atMost: 12 },
    },
  ];
};
