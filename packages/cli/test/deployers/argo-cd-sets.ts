import { destination, type Setting } from './argo-cd-applications.js';
import { under, yaml } from './random.js';

export const CLUSTER_SECRET = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: 'this-cluster',
    namespace: 'argocd',
    labels: { 'argocd.argoproj.io/secret-type': 'cluster', stage: 'lab' },
    annotations: { domain: 'lab.example.com' },
  },
  stringData: { name: 'in-cluster', server: 'https://kubernetes.default.svc' },
};

/** A generator, the parameters that tell its results apart, and others worth showing. */
interface Sample {
  generator: object;
  keys: string[];
  shown: string[];
}

const FILES = {
  'apps/Two_x/config.yaml': yaml({ id: 'a', port: 80, big: 12345678, tls: { on: true }, n: null }),
  'apps/web/config.yaml': yaml({ id: 'b', port: 1.5, tls: { on: false, hosts: ['x', 'y'] } }),
  'apps/web/deep/config.yaml': yaml([
    { id: 'c', port: 1 },
    { id: 'd', port: 2 },
  ]),
  'apps/.hidden/config.json': JSON.stringify({ id: 'e', port: 3 }),
};

const GO_EXPRESSIONS = [
  '{{ "Hello_World.x " | normalize }}',
  '{{ slugify 12 "Feature/some long.name" }} {{ "a_b--c d" | slugify }}',
  '{{ "Feature/some long.name" | slugify 10 false }}',
  '{{ dig "tls" "on" "unset" . }} {{ hasKey . "id" }}',
  '{{ range $i, $word := list "a" "b" }}{{ if $i }},{{ end }}{{ upper $word }}{{ end }}',
  '{{- /* .a "comment */ -}} {{ printf "%s }} .x" `a.b` }}',
  '{{ with dict "a" (dict "b" 1.5) }}{{ .a.b }} {{ toYaml . }}{{ end }}',
  '{{ $v := semver "1.2.3" }}{{ $v.Minor }} {{ (fromYaml "a: b").a }}',
  '{{ .missing }} {{ .missing.deeper | default "none" }}',
  '{{ if $.missing }}set{{ else }}unset{{ end }}',
];

const BROKEN_GO_EXPRESSIONS = [
  '{{ env "HOME" }}',
  '{{ tpl "a" . }}',
  '{{ if }}',
  '{{ fail "no" }}',
];

export function randomApplicationSet(name: string, { random, repoURL }: Setting) {
  const { chance, pick, some } = random;
  const isGo = chance(0.6);
  const use = (parameter: string) => (isGo ? `{{ .${parameter} }}` : `{{${parameter}}}`);
  const git = (spec: object) => ({ git: { repoURL, revision: 'main', ...spec } });

  const list = (): Sample => {
    const tier = chance(0.1) ? 3 : 'gold';
    const elements = [
      { env: 'dev', tier, values: { size: 's' } },
      { env: 'prod', tier: 'tin', values: { size: 'l' } },
    ];
    const selector = pick(
      { matchLabels: { 'values.size': 's' } },
      { matchExpressions: [{ key: 'env', operator: pick('In', 'NotIn'), values: ['dev', 'qa'] }] },
    );
    const elementsYaml = yaml([{ env: 'qa', tier: 'iron' }]);
    return {
      generator: {
        list: { elements, ...some(0.2, { elementsYaml }) },
        ...some(0.4, { selector }),
      },
      keys: ['env'],
      shown: ['tier', 'values.size'],
    };
  };
  const directories = (prefix = ''): Sample => {
    const path = `${prefix && `${prefix}.`}path`;
    return {
      generator: git({
        directories: [
          { path: `${name}/${pick('apps/*', 'apps/*/*', 'apps/[T-w]??', '*/web', 'apps/**')}` },
          ...(chance(0.3) ? [{ path: `${name}/*/Two*`, exclude: true }] : []),
        ],
        values: { folder: `in ${use(`${path}.basename`)}` },
        ...(prefix && { pathParamPrefix: prefix }),
      }),
      keys: [`${path}.basenameNormalized`],
      shown: [
        isGo ? `${path}.segments` : `${path}[1]`,
        isGo ? `${path}.path` : path,
        'values.folder',
      ],
    };
  };
  const files = (pattern?: string): Sample => ({
    generator: git({
      files: [
        {
          path:
            pattern ?? `${name}/apps/${pick('*.json', '**/deep/*', 'T*/config.yaml', '*.yaml')}`,
        },
        ...(chance(0.3) ? [{ path: `${name}/apps/web/deep`, exclude: true }] : []),
      ],
    }),
    keys: ['id'],
    shown: ['port', 'path.filenameNormalized', 'path.basename', pick('big', 'tls.on', 'port')],
  });
  const clusters = (): Sample => ({
    generator: {
      clusters: {
        values: { cluster: use('name') },
        ...some(0.5, { selector: { matchLabels: { stage: pick('lab', 'lab', 'prod') } } }),
      },
    },
    keys: ['nameNormalized'],
    shown: ['metadata.labels.stage', 'metadata.annotations.domain', 'values.cluster'],
  });
  const matrix = (...parts: Sample[]): Sample => ({
    generator: { matrix: { generators: parts.map(({ generator }) => generator) } },
    keys: parts.flatMap(({ keys }) => keys),
    shown: parts.flatMap(({ shown }) => shown),
  });
  const merge = (): Sample => {
    const base = list();
    const elements = [
      { env: 'dev', tier: 'merged', values: { more: 'yes' } },
      { env: pick('other', 'other', 'other', 'dev'), tier: 'ignored' },
    ];
    const generators = [base.generator, { list: { elements } }];
    return { ...base, generator: { merge: { mergeKeys: ['env'], generators } } };
  };
  const { generator, keys, shown } = pick(
    list,
    directories,
    files,
    clusters,
    merge,
    () => matrix(clusters(), pick(list, directories, merge)()),
    () =>
      matrix(directories('app'), files(`${use(isGo ? 'app.path.path' : 'app.path')}/config.yaml`)),
    () => matrix(directories(), files(`${name}/apps/*.json`)),
  )();

  const expression = chance(0.08) ? pick(...BROKEN_GO_EXPRESSIONS) : pick(...GO_EXPRESSIONS);
  const valuesObject = {
    ...Object.fromEntries(shown.map((parameter) => [parameter, use(parameter)])),
    [`key-${use(keys[0])}`]: isGo ? expression : '{{ unknown }} {{}}',
  };
  const patch = pick<object>(
    { destination: { namespace: 'two' }, project: 'ignored' },
    { source: { helm: { valuesObject: { patched: use(keys[0]), [shown[0]]: null } } } },
  );
  const [kind] = Object.keys(generator);
  const ownTemplate = { metadata: {}, spec: { project: '', destination: { namespace: 'own' } } };
  return {
    files: under(name, FILES),
    deployer: {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name, namespace: 'argocd' },
      spec: {
        goTemplate: isGo,
        ...some(0.3, {
          goTemplateOptions: [`missingkey=${pick('error', 'error', 'zero')}`],
          templatePatch: yaml({ spec: patch }),
        }),
        generators: [
          { ...generator, [kind]: { ...generator[kind], ...some(0.2, { template: ownTemplate }) } },
        ],
        template: {
          metadata: { name: [name, ...(chance(0.06) ? [] : keys.map(use))].join('-') },
          spec: {
            project: 'default',
            source: { repoURL, targetRevision: 'main', path: 'probe', helm: { valuesObject } },
            destination: {
              ...destination('one'),
              ...(keys.includes('nameNormalized') && { server: use('server') }),
            },
            syncPolicy: { automated: {} },
          },
        },
      },
    },
  };
}
