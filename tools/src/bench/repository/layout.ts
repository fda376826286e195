import { toYaml, toYamlStream } from '@ws-shared/manifests';
import type { Files } from '@ws-shared/testkit';
import { application, chart, CHART } from './deployers.js';
import {
  access,
  dashboard,
  definition,
  deployment,
  ingress,
  manifest,
  service,
  times,
  workload,
} from './resources.js';

/**
 * The real repository that the targets were set on. It has 356 kustomizations and builds to 1,866
 * resources in 6 MB; most overlays use components and patches, and routes often name a Middleware
 * of another overlay or a Service of a chart. Argo CD deploys it to two clusters, the larger with
 * 130 Applications. A tenth of the overlays are broken or undeployed, and it has 50 findings.
 */
export const REAL_OVERLAYS = 209;
const BASES_PER_OVERLAY = 125 / REAL_OVERLAYS;
const COMPONENTS = 22;

const hasChart = (index: number): boolean => index % 10 === 1;
const isUndeployed = (index: number): boolean => index % 16 === 4;
const isBroken = (index: number): boolean => index % 28 === 10;
const lacksService = (index: number): boolean => index % 10 === 6;
const lacksMiddleware = (index: number): boolean => index % 12 === 5;

function kustomization(content: Record<string, unknown>, kind = 'Kustomization'): string {
  const version = kind === 'Component' ? 'v1alpha1' : 'v1beta1';
  return toYaml({ apiVersion: `kustomize.config.k8s.io/${version}`, kind, ...content });
}

function component(index: number): Files {
  const folder = `components/feature-${index}`;
  const annotations = { [`example.com/feature-${index}`]: 'on' };
  const policy = {
    spec: { podSelector: {}, policyTypes: ['Ingress'], ingress: [{ ports: [{ port: 8080 }] }] },
  };
  const patches = [{ path: 'patch.yaml', target: { kind: 'Deployment' } }];
  return {
    [`${folder}/kustomization.yaml`]: kustomization(
      { resources: ['policy.yaml'], patches },
      'Component',
    ),
    [`${folder}/policy.yaml`]: toYaml(
      manifest('networking.k8s.io/v1', 'NetworkPolicy', `feature-${index}`, policy),
    ),
    [`${folder}/patch.yaml`]: toYaml(
      deployment('any', { template: { metadata: { annotations } } }),
    ),
  };
}

function routes(name: string, index: number): unknown[] {
  const backend = hasChart(index) || lacksService(index) ? `${name}-backend` : name;
  const middleware = `${lacksMiddleware(index) ? name : 'app-0'}-sso@kubernetescrd`;
  const middlewares = index % 2 === 1 ? { middlewares: middleware } : undefined;
  const sso = { spec: { forwardAuth: { address: 'http://sso.example.com/verify' } } };
  return [
    ingress(name, backend, { entrypoints: 'websecure', ...middlewares }),
    ...(index % 16 === 2 ? [ingress(`${name}-lan`, backend, { entrypoints: 'lan' })] : []),
    ...(index === 0 ? [manifest('traefik.io/v1alpha1', 'Middleware', 'sso', sso)] : []),
  ];
}

function base(index: number): Files {
  const name = `app-${index}`;
  const resources = {
    'deployment.yaml': toYaml(workload(name)),
    'service.yaml': toYaml(service(name)),
    'access.yaml': toYamlStream(access(name)),
    'ingress.yaml': toYamlStream(routes(name, index)),
    ...(index % 10 === 3 && {
      'crd.yaml': toYaml(definition(name, index % 40 === 3 ? 1200 : 240)),
    }),
  };
  const data = index % 3 === 0 ? { 'dashboard.json': dashboard(name) } : {};
  const files = {
    ...resources,
    ...data,
    'kustomization.yaml': kustomization({
      resources: Object.keys(resources),
      configMapGenerator: [{ name, literals: ['LOG_LEVEL=info'], files: Object.keys(data) }],
    }),
  };
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => [`apps/${name}/base/${file}`, text]),
  );
}

function overlay(index: number, environment: string): Files {
  const name = `app-${index}`;
  const folder = `apps/${name}/overlays/${environment}`;
  const host = [
    { op: 'replace', path: '/spec/rules/0/host', value: `${name}.${environment}.example.com` },
  ];
  const isPlain = index % 8 === 7;
  const patched = isBroken(index) ? `${name}-renamed` : name;
  const features = times(isPlain ? 0 : 2, (nth) => (index + nth * 7) % COMPONENTS);
  return {
    [`${folder}/kustomization.yaml`]: kustomization({
      namespace: name,
      resources: ['../../base'],
      components: features.map((feature) => `../../../../components/feature-${feature}`),
      patches: [
        { target: { kind: 'Ingress' }, patch: toYaml(host) },
        ...(isPlain ? [] : [{ path: 'replicas.yaml' }]),
      ],
    }),
    ...(!isPlain && { [`${folder}/replicas.yaml`]: toYaml(deployment(patched, { replicas: 2 })) }),
  };
}

/** An app of apps, with a file for each Application. */
function cluster(environment: string, apps: number): Files {
  const folder = `clusters/${environment}`;
  const applications = times(apps, (index) => {
    const name = `app-${index}`;
    const own = application(name, name, { path: `apps/${name}/overlays/${environment}` });
    const helm = { valuesObject: { tag: `1.${index}.0` } };
    const backend = application(`${name}-backend`, name, { path: CHART, helm });
    return [
      ...(isUndeployed(index) ? [] : [[`${name}.yaml`, own] as const]),
      ...(hasChart(index) ? [[`${name}-backend.yaml`, backend] as const] : []),
    ];
  }).flat();
  const root = application('root', 'argocd', { path: `${folder}/apps` });
  return {
    [`${folder}/root.yaml`]: toYaml(root),
    [`${folder}/apps/kustomization.yaml`]: kustomization({
      resources: applications.map(([file]) => file),
    }),
    ...Object.fromEntries(
      applications.map(([file, one]) => [`${folder}/apps/${file}`, toYaml(one)]),
    ),
  };
}

/** A repository of that shape, scaled to a number of overlays. */
export function repositoryFiles(overlays: number): Files {
  const bases = Math.round(overlays * BASES_PER_OVERLAY);
  const parts = [
    ...times(COMPONENTS, component),
    ...times(bases, base),
    ...times(bases, (index) => overlay(index, 'prod')),
    ...times(overlays - bases, (index) => overlay(index, 'staging')),
    chart(),
    cluster('prod', bases),
    cluster('staging', overlays - bases),
  ];
  return Object.fromEntries(parts.flatMap((files) => Object.entries(files)));
}
