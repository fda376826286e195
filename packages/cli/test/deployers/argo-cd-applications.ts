import { component, configMap, deployment, ingress, under, yaml, type Choices } from './random.js';

export interface Setting {
  random: Choices;
  repoURL: string;
  chartsURL: string;
}

export const NAMESPACES = ['one', 'two', 'own'];

export const destination = (namespace: string) => ({
  server: 'https://kubernetes.default.svc',
  namespace,
});

/** A chart that shows all that it was given. */
export const probeChart = (name: string, version = '1.0.0', more = {}) => ({
  'Chart.yaml': yaml({ apiVersion: 'v2', name, version, ...more }),
  'values.yaml': yaml({ colour: 'chart', nested: { a: 'chart', b: 'chart' }, list: ['chart'] }),
  'templates/probe.yaml': `{{- if .Values.broken }}{{ fail "broken" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  values: {{ toJson .Values | quote }}
  namespace: {{ .Release.Namespace | quote }}
  version: {{ .Chart.Version | quote }}
  hasIngress: {{ .Capabilities.APIVersions.Has "networking.k8s.io/v1/Ingress" | quote }}
`,
  'templates/hook.yaml': `{{- with .Values.hook }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-hook
  annotations: {{ toJson . }}
{{- end }}
`,
});

function kustomizeSource(name: string, { random }: Setting) {
  const { chance, pick, some } = random;
  const label = { op: 'add', path: '/metadata/labels', value: { patched: 'yes' } };
  const kustomize = some(0.25, {
    namePrefix: 'pre-',
    nameSuffix: '-post',
    namespace: 'own',
    images: [pick('web:2', 'web=other/web:3', 'web=other/web', `web@sha256:${'a'.repeat(64)}`)],
    replicas: [{ name: chance(0.9) ? name : 'gone', count: pick<number | string>(2, '3') }],
    commonLabels: { team: 'shop' },
    labelWithoutSelector: true,
    labelIncludeTemplates: true,
    forceCommonLabels: true,
    ignoreMissingComponents: true,
    commonAnnotations: { note: pick('plain', 'app $ARGOCD_APP_NAME') },
    commonAnnotationsEnvsubst: true,
    components: ['../component', ...(chance(0.2) ? ['../gone'] : [])],
    patches: [
      pick<object>(
        { target: { kind: 'Ingress' }, patch: yaml([label]) },
        { target: { kind: 'ConfigMap' }, patch: yaml(configMap('any', { patched: 'yes' })) },
      ),
    ],
  });
  const files = {
    'base/kustomization.yaml': yaml({ resources: ['all.yaml'] }),
    'base/all.yaml': yaml(configMap(name), deployment(name), ingress(name)),
    'outside.yaml': yaml(configMap(`${name}-outside`)),
    ...under('component', component(name)),
    'app/kustomization.yaml': yaml({
      resources: ['../base', ...(chance(0.12) ? [pick('gone.yaml', '../outside.yaml')] : [])],
      ...some(0.2, {
        namespace: 'two',
        namePrefix: 'own-',
        commonLabels: { team: 'own' },
        commonAnnotations: { note: 'own' },
        images: [{ name: 'web', newName: 'mirror/web', newTag: '9' }],
      }),
      ...some(0.12, {
        helmCharts: [{ name: 'probe', releaseName: name, ...some(0.5, { namespace: 'one' }) }],
      }),
    }),
    ...some(0.15, { 'app/Chart.yaml': probeChart('beside')['Chart.yaml'] }),
    ...under('app/charts/probe', probeChart('probe')),
    ...some(0.15, {
      'app/.argocd-source.yaml': yaml({ kustomize: { nameSuffix: '-file' } }),
      [`app/.argocd-source-${name}.yaml`]: yaml({ kustomize: { images: ['web:7'] } }),
    }),
  };
  const path = `${name}/${pick('app', 'app', 'app', 'base')}`;
  return { files, sources: [{ path, ...(Object.keys(kustomize).length > 0 && { kustomize }) }] };
}

function helmSource(name: string, { random, chartsURL }: Setting) {
  const { chance, pick, some } = random;
  const layer = (from: string) => ({
    ...some(0.6, { colour: from, list: [from], nested: { [pick('a', 'b', 'c')]: from } }),
    [from]: pick<unknown>(1, true, 'text'),
  });
  const isRemote = chance(0.3);
  const hasRef = isRemote || chance(0.3);
  const beside = hasRef ? `$files/${name}` : pick('..', `/${name}`);
  const dependency = pick(
    ...[undefined, undefined, undefined],
    { name: 'sub', version: '1.0.0', repository: 'file://../sub' },
    { name: 'remote', version: '1.0.0', repository: chartsURL },
  );
  const hook = pick<object>(
    { 'helm.sh/hook': 'test' },
    { 'helm.sh/hook': 'pre-install' },
    { 'argocd.argoproj.io/hook': 'Skip' },
    { 'helm.sh/hook': 'pre-delete' },
  );
  const helm = some(0.35, {
    releaseName: `${name}-release`,
    valueFiles: [`${beside}/a.yaml`, `${beside}/${pick('b', 'b', 'gone')}.yaml`],
    ignoreMissingValueFiles: true,
    values: yaml(layer('values')),
    valuesObject: {
      ...layer('object'),
      ...some(0.15, { broken: true, nested: null }),
      ...some(0.3, { hook }),
    },
    namespace: 'own',
    skipTests: true,
    parameters: [
      { name: pick('colour', 'nested.a', 'list[0]'), value: pick('1', 'a,b', 'true', '{x,y}') },
      { name: 'count', value: pick('007', '12', '$ARGOCD_APP_NAME'), forceString: chance(0.5) },
    ],
    fileParameters: [{ name: 'file', path: `${beside}/b.yaml` }],
  });
  const files = {
    'a.yaml': yaml(layer('a')),
    'b.yaml': yaml(layer('b')),
    ...under('chart', probeChart('probe', '1.0.0', dependency && { dependencies: [dependency] })),
    ...under('sub', probeChart('sub')),
    ...some(0.15, {
      'chart/.argocd-source.yaml': yaml({ helm: { parameters: [{ name: 'by', value: 'file' }] } }),
    }),
  };
  const chart = isRemote
    ? { repoURL: chartsURL, chart: 'remote', targetRevision: pick('1.0.0', '1.1.0', '1.*') }
    : { path: `${name}/chart` };
  return { files, sources: [{ ...chart, helm }, ...(hasRef ? [{ ref: 'files' }] : [])] };
}

function directorySource(name: string, { random }: Setting) {
  const { pick, some } = random;
  const manifest = (word: string, metadata = {}) =>
    configMap(`${name}-${word}`, { word }, metadata);
  const files = {
    'plain/a.yaml': yaml(manifest('a'), ingress(`${name}-plain`)),
    ...some(0.6, {
      'plain/b.yml': `---\n# nothing\n---\n${yaml(manifest('b', { namespace: 'own' }))}`,
      'plain/c.json': JSON.stringify(manifest('c')),
      'plain/d.txt': yaml(manifest('d')),
      'plain/list.yaml': yaml({ apiVersion: 'v1', kind: 'List', items: [manifest('item')] }),
      'plain/values.yaml': yaml({ replicas: 2 }),
      'plain/skipped.yaml': `# +argocd:skip-file-rendering\n${yaml(manifest('skipped'))}`,
      'plain/deep/e.yaml': yaml(manifest('e')),
      'plain/deep/er/f.yaml': yaml(manifest('f')),
      'plain/.hidden/g.yaml': yaml(manifest('g')),
    }),
    ...some(0.2, {
      'plain/windows.yaml': `\ufeff${yaml(manifest('windows')).replaceAll('\n', '\r\n')}`,
      'plain/z-again.yaml': yaml(configMap(`${name}-a`, { word: 'again' })),
      'plain/role.yaml': yaml({
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name, namespace: 'own' },
      }),
    }),
    ...some(0.1, { 'plain/broken.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: [\n' }),
  };
  const directory = some(0.45, {
    recurse: true,
    include: pick('*.yaml', '{a.yaml,deep/*}', '*.{yml,json}', '**/e.yaml', '?.yaml'),
    exclude: pick('deep/*', 'a.yaml', '{b.yml,*/f.yaml}', '*.json'),
  });
  const path = pick(...Array(8).fill(`${name}/plain`), `./${name}/plain/`, `${name}/gone`);
  return { files, sources: [{ path, ...(Object.keys(directory).length > 0 && { directory }) }] };
}

const application = (name: string, namespace: string, sources: object[]) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd' },
  spec: {
    project: 'default',
    destination: destination(namespace),
    syncPolicy: { automated: {} },
    ...(sources.length > 1 ? { sources } : { source: sources[0] }),
  },
});

export function randomApplication(name: string, setting: Setting) {
  const { random, repoURL } = setting;
  const first = random.pick(kustomizeSource, helmSource, directorySource);
  const kinds =
    first !== directorySource && random.chance(0.15) ? [first, directorySource] : [first];
  const parts = kinds.map((kind) => kind(name, setting));
  const sources = parts
    .flatMap((part): object[] => part.sources)
    .map((source) => ({ repoURL, targetRevision: 'main', ...source }));
  const files = under(name, Object.assign({}, ...parts.map((part) => part.files)));
  const deployer = application(name, random.pick('one', 'two'), sources);
  if (random.chance(0.9)) return { files, deployer };
  const children = { repoURL, targetRevision: 'main', path: `${name}/children` };
  return {
    files: { ...files, [`${name}/children/child.yaml`]: yaml(deployer) },
    deployer: application(`${name}-parent`, 'argocd', [children]),
  };
}
