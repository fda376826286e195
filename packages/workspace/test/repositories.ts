import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { checkSnapshot } from '@ws-shared/rules';
import { git, tempDir } from '@ws-shared/testkit';
import { openWorkspace } from '../src/index.js';

export const URL = 'https://git.example.com/me/gitops.git';

export const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

export const configMap = (name, data = {}, metadata = {}) =>
  object('v1', 'ConfigMap', name, { data }, metadata);

export function ingress(name, host, metadata = {}) {
  const backend = { service: { name, port: { number: 80 } } };
  const rules = [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }];
  return object('networking.k8s.io/v1', 'Ingress', name, { spec: { rules } }, metadata);
}

/** `source` is a path, the settings of one source, or a list of those. */
export function application(name, source, spec = {}) {
  const whole = (one) => ({ repoURL: URL, ...(typeof one === 'string' ? { path: one } : one) });
  const sources = Array.isArray(source)
    ? { sources: source.map(whole) }
    : { source: whole(source) };
  const destination = { server: 'https://kubernetes.default.svc', namespace: name };
  const rest = { spec: { project: 'default', destination, ...sources, ...spec } };
  return object('argoproj.io/v1alpha1', 'Application', name, rest, { namespace: 'argocd' });
}

export const chart = (folder, templates, rest = {}) => ({
  [`${folder}/values.yaml`]: {},
  [`${folder}/Chart.yaml`]: {
    apiVersion: 'v2',
    name: folder.split('/').pop(),
    version: '1.0.0',
    ...rest,
  },
  ...Object.fromEntries(
    Object.entries(templates).map(([name, text]) => [`${folder}/templates/${name}`, text]),
  ),
});

/** A chart's template for an Ingress with the release's name and the host in `ingress.host`. */
export const INGRESS_TEMPLATE = toYaml(ingress('NAME', 'HOST'))
  .replaceAll('NAME', '{{ .Release.Name }}')
  .replace('HOST', '{{ .Values.ingress.host }}');

/** Each file is text, one document or a list of documents. */
export const asFiles = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? content : toYamlStream([content].flat()),
    ]),
  );

/** A repository with `URL` as its origin, and nothing committed. */
export function repository(files) {
  const root = tempDir(asFiles(files));
  git(root, 'init', '--quiet', '--initial-branch', 'main');
  git(root, 'remote', 'add', 'origin', URL);
  return root;
}

/** Opens a repository, or makes one of files, and builds all of it. */
export async function opened(given, options = {}) {
  const root = typeof given === 'string' ? given : repository(given);
  const workspace = await openWorkspace(root, { offline: true, ...options });
  const snapshots = await workspace.snapshots(workspace.units);
  const outputs = workspace.units.map((unit) => workspace.output(unit));
  const resources = snapshots.flatMap((snapshot) => snapshot.resources);
  const quote = ({ file, line }) =>
    `${file}: ${workspace.textOf(file).split('\n')[line - 1].trim()}`;
  const named = (kind, name) =>
    resources.find(({ resource }) => resource.kind === kind && resource.metadata.name === name);
  return {
    root,
    workspace,
    snapshots,
    named,
    quote,
    unseen: outputs.flatMap(({ unseen }) => unseen),
    problems: outputs.flatMap(({ problems, findings }) => [...problems, ...findings]),
    /** The ids of the units by cluster, with those that nothing deploys under `undeployed`. */
    clusters: Object.fromEntries([
      ...snapshots
        .filter(({ isDeployed }) => isDeployed)
        .map(({ cluster, units }) => [cluster, units]),
      ...(snapshots.some(({ isDeployed }) => !isDeployed)
        ? [['undeployed', snapshots.flatMap(({ isDeployed, units }) => (isDeployed ? [] : units))]]
        : []),
    ]),
    hosts: resources
      .filter(({ resource }) => resource.kind === 'Ingress')
      .map(
        ({ resource: { metadata, spec } }) =>
          `${metadata.namespace}/${metadata.name} ${spec.rules[0].host}`,
      ),
    hostAt: async (name) =>
      quote(
        await workspace.locate({
          subject: named('Ingress', name),
          path: ['spec', 'rules', 0, 'host'],
        }),
      ),
    findings: (rule) =>
      snapshots
        .flatMap((snapshot) => checkSnapshot(snapshot).findings)
        .filter((finding) => finding.rule === rule)
        .map(({ severity, message }) => `${severity}: ${message}`),
  };
}
