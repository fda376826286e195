import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseYaml } from '@ws-shared/manifests';
import { createRepo, tempDir, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import {
  caseCount,
  caseName,
  casesIn,
  failedCases,
  choices,
  component,
  configMap,
  deployment,
  ingress,
  outcomes,
  under,
  yaml,
  type Choices,
} from './random.js';

const VARIABLES = { APP: 'Shop', DOMAIN: 'lab.example.com', PORT: '80', EMPTY: '', LINES: 'a\nb' };

const EXPRESSIONS = [
  ...['${APP}', '$APP', '$${APP}', '$$APP $$$', '${UNSET}x', '${PORT}', '${LINES}', '${#DOMAIN}'],
  ...['${UNSET:=a-${APP}}', '${EMPTY:-b}', '${APP:+c}', '${UNSET:?d}', '${UNSET=e}', 'x${UNSET:=}'],
  ...['${APP,,}', '${APP^^}', '${APP,}', '${DOMAIN^}', '${DOMAIN:4}', '${DOMAIN:0:3}', '${APP:x}'],
  ...['${DOMAIN#*.}', '${DOMAIN##*.}', '${DOMAIN%.*}', '${DOMAIN%%.*}', '${DOMAIN%.org}'],
  ...['${DOMAIN/./-}', '${DOMAIN//./\\/}', '${DOMAIN//./}', '${DOMAIN/#lab/${APP}}', '${APP/%p/w}'],
  `${'a long line that is folded '.repeat(4)}\${APP} \${UNSET:=two words}`,
  'first\n${APP}\n',
];

const UNSET_EXPRESSIONS = ['${GONE}', '${APP:=${GONE}}', '${GONE^^}', '${#GONE}', '$${GONE}'];

/** The toolchain's Flux, with the gate that `--strict-substitute` stands for. */
const STRICT_FLUX = {
  apiVersion: 'fluxcd.controlplane.io/v1',
  kind: 'FluxInstance',
  metadata: { name: 'flux', namespace: 'flux-system' },
  spec: {
    distribution: {
      version: /\d+\.\d+\.\d+/.exec(execFileSync('flux', ['--version']).toString())[0],
    },
    kustomize: { patches: [{ patch: '--feature-gates=StrictPostBuildSubstitutions=true' }] },
  },
};

const BAD_EXPRESSIONS = ['${{ a }}', '${a.b}', '${APP', '${UNSET-a}', '${DOMAIN/a}', '${}'];

function randomKustomization(name: string, { chance, pick, some }: Choices) {
  const texts = Object.fromEntries(['a', 'b', 'c'].map((key) => [key, pick(...EXPRESSIONS)]));
  const off = { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' };
  const files = {
    'app/all.yaml': yaml(
      configMap(name, {
        ...texts,
        ...some(0.5, { unset: pick(...UNSET_EXPRESSIONS) }),
        ...some(0.08, { bad: pick(...BAD_EXPRESSIONS) }),
      }),
      configMap(`${name}-off`, texts, { [pick('labels', 'annotations')]: off }),
      deployment(name),
      ingress(name, `${name}.\${DOMAIN}`),
    ),
    ...some(0.5, {
      'app/more.yml': `# A comment\n---\n${yaml(configMap(`${name}-yml`))}---\n`,
      'app/other.json': JSON.stringify(configMap(`${name}-json`)),
      'app/empty.yaml': '',
      'app/.hidden/a.yaml': yaml(configMap(`${name}-hidden`)),
      'app/deep/er/a.yaml': yaml(configMap(`${name}-deep`, {}, { namespace: 'own' })),
      'app/sub/kustomization.yaml': yaml({ resources: ['listed.yaml'], nameSuffix: '-sub' }),
    }),
    'app/sub/listed.yaml': yaml(configMap(`${name}-listed`)),
    'app/sub/unlisted.yaml': yaml(configMap(`${name}-unlisted`)),
    ...some(0.08, { 'app/values.yaml': yaml({ replicas: 2 }) }),
    ...some(0.15, { 'app/.sourceignore': pick('more.yml\n', 'deep/\n', '*.yml\n!more.yml\n') }),
    'outside.yaml': yaml(configMap(`${name}-outside`)),
    ...under('component', component(name)),
    ...under('app/charts/web', {
      'Chart.yaml': yaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
    }),
  };
  const hasOwn = chance(0.5);
  if (hasOwn) {
    files[`app/${pick('kustomization.yaml', 'kustomization.yml', 'Kustomization')}`] = yaml({
      resources: ['all.yaml', ...(chance(0.3) ? ['../outside.yaml'] : [])],
      ...some(0.3, {
        namespace: 'first',
        namePrefix: 'own-',
        images: [{ name: 'web', newName: 'mirror/web', newTag: '9' }],
        configMapGenerator: [{ name: `${name}-made`, literals: ['app=${APP}'] }],
      }),
      ...some(0.08, { helmCharts: [{ name: 'web' }] }),
    });
  } else delete files['app/charts/web/Chart.yaml'];

  const label = {
    op: pick('add', 'add', 'add', 'replace'),
    path: '/metadata/labels/a',
    value: '${APP}',
  };
  const spec = {
    interval: '1h',
    prune: true,
    path: pick(`./${name}/app`, `${name}/app/`),
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    ...some(0.7, {
      targetNamespace: 'target',
      postBuild: { substitute: { ...some(0.85, VARIABLES), ...some(0.05, { 'no-name': 'a' }) } },
    }),
    ...some(0.25, {
      namePrefix: 'pre-',
      nameSuffix: '-post',
      components: ['../component', ...(chance(0.3) ? ['../gone'] : [])],
      ignoreMissingComponents: true,
      commonMetadata: some(0.7, { labels: { team: 'shop' }, annotations: { note: '${APP}' } }),
      images: [{ name: 'web', ...pick<object>({ newTag: '2' }, { newName: 'other/web' }) }],
      patches: [
        pick<object>(
          {
            target: { kind: 'ConfigMap', labelSelector: Object.keys(off)[0] },
            patch: yaml([label]),
          },
          { target: { kind: 'ConfigMap' }, patch: yaml(configMap('any', { patched: '${APP}' })) },
          { patch: yaml({ ...deployment(name), spec: { replicas: 3 } }) },
        ),
      ],
    }),
  };
  const metadata = { name, namespace: 'flux-system' };
  const deployer = yaml({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata,
    spec,
  });
  return { ...under(name, files), [`clusters/lab/${name}.yaml`]: deployer };
}

/** Without the labels by which Flux knows its own objects. Undefined if it fails. */
async function fluxBuild(folder: string, name: string, ...flags: string[]) {
  const file = `--kustomization-file=${join(folder, `clusters/lab/${name}.yaml`)}`;
  const args = [
    'build',
    'kustomization',
    name,
    `--path=${join(folder, name, 'app')}`,
    file,
    '--dry-run',
    ...flags,
  ];
  const result = await promisify(execFile)('flux', args).catch((error) => {
    if (error.code !== 1) throw error;
  });
  if (result === undefined) return undefined;
  const objects = parseYaml(result.stdout, name).filter(Boolean);
  for (const { metadata } of objects) {
    delete metadata.labels['kustomize.toolkit.fluxcd.io/name'];
    delete metadata.labels['kustomize.toolkit.fluxcd.io/namespace'];
    if (Object.keys(metadata.labels).length === 0) delete metadata.labels;
  }
  return objects;
}

test(
  'build gives what flux build gives, and fails where it does, also with strict substitution',
  { timeout: 900_000 },
  async () => {
    const random = choices();
    const names = Array.from({ length: caseCount(100) }, (_, index) => caseName(index));
    const cases = names.map((name) => randomKustomization(name, random));
    const files = Object.assign({}, ...cases);

    // Flux writes into the folder that it builds.
    const copy = tempDir(files);
    const results = [];
    for (const name of names) results.push(await fluxBuild(copy, name));
    const refused = new Set(names.filter((_, index) => results[index] === undefined));
    const expected = outcomes(names, results.flat().filter(Boolean), refused);

    const root = createRepo({ ...files, 'clusters/lab/flux.yaml': yaml(STRICT_FLUX) });
    const { stdout, stderr } = await wsShared(root, ['build', '--json']);
    const built = JSON.parse(stdout).filter(
      ({ kind }) => !['Kustomization', 'FluxInstance'].includes(kind),
    );
    const actual = outcomes(names, built, failedCases(stderr));
    for (const [index, name] of names.entries()) {
      expect.soft(actual[name], cases[index][`clusters/lab/${name}.yaml`]).toEqual(expected[name]);
    }
    expect(refused.size).toBeGreaterThan(names.length / 20);
    expect(refused.size).toBeLessThan(names.length / 2);

    // Strictness changes nothing for a Kustomization that has no postBuild, or that fails anyway.
    const substituting = names.filter(
      (name) => !refused.has(name) && files[`clusters/lab/${name}.yaml`].includes('postBuild'),
    );
    const refusedIfStrict = [];
    for (const name of substituting)
      if (!(await fluxBuild(copy, name, '--strict-substitute'))) refusedIfStrict.push(name);
    const { findings } = JSON.parse((await wsShared(root, ['validate', '--json'])).stdout);
    const unset = findings.filter(
      ({ rule, severity }) => rule === 'flux-unset-variable' && severity === 'error',
    );
    expect([...casesIn(unset.map(({ overlay }) => overlay).join())].sort()).toEqual(
      refusedIfStrict,
    );
    expect(refusedIfStrict.length).toBeGreaterThan(substituting.length / 10);
    expect(refusedIfStrict.length).toBeLessThan(substituting.length);
  },
);
