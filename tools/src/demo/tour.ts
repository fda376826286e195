import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { field, parseYamlValue, toYaml } from '@ws-shared/manifests';
import { readText } from '@ws-shared/system';
import { cliPath, commitAll, copyShared, createRepo, git, writeFiles } from '@ws-shared/testkit';

const SHOP = {
  'apps/shop/base/kustomization.yaml': toYaml({
    namespace: 'shop',
    resources: ['web.yaml', 'api.yaml'],
  }),
  'apps/shop/base/web.yaml': service('web', 8080),
  'apps/shop/base/api.yaml': service('api', 9000),
};

function service(name: string, port: number): string {
  return toYaml({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { ports: [{ port }] },
  });
}

/** This checkout's charts and components, as a repository with two releases. */
function sharedRepository(): string {
  const shared = createRepo();
  copyShared(shared);
  commitAll(shared, 'Add the charts and components');
  git(shared, 'tag', 'v1.2.0');
  commitAll(shared, 'Describe the charts', { 'README.md': 'Shared charts\n' });
  git(shared, 'tag', 'v1.3.0');
  return shared;
}

export interface Tour {
  /** Whether helm and kustomize are there. */
  hasEngines: boolean;
  print: (text: string) => void;
}

/** Takes a temporary consumer through the main job. Throws if a step fails. */
export function runTour({ hasEngines, print }: Tour): { consumer: string; shared: string } {
  const consumer = createRepo(SHOP);
  const shared = sharedRepository();
  const step = (...args: string[]): void => {
    print(`\n$ ws-shared ${args.join(' ')}`);
    const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
      cwd: consumer,
      encoding: 'utf8',
    });
    print((stderr + stdout).trimEnd());
    if (status !== 0) throw new Error(`ws-shared ${args[0]} failed`);
  };
  const words = (line: string): string[] => line.split(' ');

  step('setup', shared, '--pin', 'v1.2.0');
  step('pin', 'v1.3.0');
  step(
    ...words(
      'add environment lab --domain lab.local.example.com --public-domain lab.example.com --issuer letsencrypt-prod --allow 10.0.0.0/8',
    ),
  );
  step(
    ...words(
      'add ingress web --overlay apps/shop/overlays/lab --access public --path / --path /api=api:9000',
    ),
  );
  if (hasEngines) {
    step('validate');
    step('routes', '--env', 'lab');
    return { consumer, shared };
  }

  const file = join(consumer, 'apps/shop/overlays/lab/kustomization.yaml');
  const entries = field(parseYamlValue(readText(file), file), 'helmCharts', 0, 'valuesInline');
  writeFiles(consumer, { 'ingresses.yaml': toYaml(entries) });
  step(...words('render -f ingresses.yaml --env lab'));
  print('\nLeft out: validate and routes, which need helm and kustomize to build the overlay.');
  return { consumer, shared };
}
