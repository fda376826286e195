// A small cluster that Argo CD deploys: a shop behind a login that another unit defines.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';

export const REPO = 'https://git.example.com/gitops.git';

export function application(name, source, namespace = 'shop') {
  return toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination: { server: 'https://kubernetes.default.svc', namespace },
      syncPolicy: { syncOptions: ['CreateNamespace=true'] },
      source: { repoURL: REPO, targetRevision: 'main', ...source },
    },
  });
}

export function route(name, host, { path = '/', through = 'shop-login@kubernetescrd' } = {}) {
  return `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${name}
  annotations:
    ${through ? `traefik.ingress.kubernetes.io/router.middlewares: ${through}` : 'note: open'}
spec:
  rules:
    - host: ${host}
      http:
        paths:
          - {path: ${path}, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}
`;
}

export const middleware = (name, spec) =>
  toYaml({ apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', metadata: { name }, spec });

export const LOGIN = { forwardAuth: { address: 'http://login.example.com/check' } };

export const CLUSTER = {
  'argocd/kustomization.yaml': 'resources:\n- shop.yaml\n- infra.yaml\n',
  'argocd/shop.yaml': application('shop', { path: 'shop' }),
  'argocd/infra.yaml': application('infra', { path: 'infra' }),
  'infra/login.yaml': middleware('login', LOGIN),
  'shop/kustomization.yaml':
    'resources:\n- ingress.yaml\n- admin.yaml\n- service.yaml\n- deployment.yaml\n- settings.yaml\n',
  'shop/ingress.yaml': route('shop', 'shop.example.com'),
  'shop/admin.yaml': route('admin', 'admin.example.com'),
  'shop/service.yaml': `apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{port: 80, targetPort: http}]
`,
  'shop/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          image: registry.example.com/shop:1
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: settings}}]
`,
  'shop/settings.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {A: b}\n',
};

/** An overlay that nothing deploys, with a host that the API server refuses. */
export const SAMPLE = {
  'sample/kustomization.yaml': 'resources: [ingress.yaml]\n',
  'sample/ingress.yaml': route('sample', '_.example.com', { through: '' }),
};

export const remoteChart = (host) =>
  application('blog', {
    repoURL: 'https://charts.example.com',
    chart: 'blog',
    targetRevision: '1.0.0',
    helm: { valuesObject: { ingress: { enabled: true, hosts: [{ host }] } } },
  });

export function clusterRepo(files = {}) {
  const root = createRepo({ ...CLUSTER, ...files });
  git(root, 'remote', 'add', 'origin', REPO);
  return root;
}

export function edit(root, file, from, to) {
  const text = readFileSync(join(root, file), 'utf8');
  if (text.replace(from, to) === text) throw new Error(`${file} does not have ${from}`);
  writeFiles(root, { [file]: text.replace(from, to) });
}
