// kustomize can compare a field only with a fixed pattern. So to hold a host to the suffix, the two
// are joined as `ConfigMap.<host>/.<suffix>/ConfigMap`, and one large pattern looks for a position,
// counted from the end, at which they differ.
import { toYamlStream } from '@ws-shared/manifests';
import type { FileSource } from './files.js';

const MANAGED = {
  group: 'networking.k8s.io',
  kind: 'Ingress',
  labelSelector: 'ingress.ctoaas.co/managed=true',
};
const VERDICT = '/metadata/annotations/scratch~1verdict';
/** A field path that matches nothing fails the build, so this rule matches each of ours. */
const DECOY = { path: '/completedRules/0', value: { host: 'DECOY' } };
/** A dot would split the field path. */
const DOT = '\\x2e';
/** A longer suffix is compared by this many of its last characters. The cost grows with its square. */
const COMPARED_LENGTH = 40;
/** `M` is of the `ConfigMap.` before the host, which a host that is shorter than the suffix reaches. */
const CHARACTERS = [...'abcdefghijklmnopqrstuvwxyz0123456789', DOT, '\\-', '*', 'M'];

/**
 * Each character is in its own four of eight sets. So of any two, the first is in a set that the
 * second is not in, and eight tests for each position do the work of forty.
 */
function characterSets(): string[] {
  const codes = [...Array(256).keys()].filter(
    (code) => code.toString(2).replaceAll('0', '').length === 4,
  );
  return [...Array(8).keys()].map((bit) =>
    CHARACTERS.filter((_, index) => ((codes[index] ?? 0) >> bit) & 1).join(''),
  );
}

const DIFFERS = characterSets().flatMap((set) =>
  [...Array(COMPARED_LENGTH).keys()].map(
    (after) => `[${set}][^/]{${after}}/[^/]*[^/${set}][^/]{${after}}/`,
  ),
);

const INVALID = [
  `ConfigMap${DOT}[^/]*[^-a-z0-9${DOT}*/][^/]*/`,
  `${DOT}[-${DOT}/]`,
  `-[${DOT}/]`,
  `[^${DOT}/]{64}`,
  `ConfigMap${DOT}[^/]{254}`,
  `${DOT}[^/]+\\*|\\*[^${DOT}]`,
  '(/[^/]*){3}',
];

function patch(name: string, target: object, operations: object[]): object {
  const text = operations.map((operation) => `- ${JSON.stringify(operation)}\n`).join('');
  return {
    apiVersion: 'builtin',
    kind: 'PatchTransformer',
    metadata: { name },
    target,
    patch: text,
  };
}

function replace(
  name: string,
  select: object,
  steps: [from: string, to: string, options?: object][],
): object {
  const replacements = steps.map(([fieldPath, to, options]) => ({
    source: { kind: 'ConfigMap', name: 'ingress-environment-config', fieldPath },
    targets: [{ select: { ...select }, fieldPaths: [to], ...(options && { options }) }],
  }));
  return {
    apiVersion: 'builtin',
    kind: 'ReplacementTransformer',
    metadata: { name },
    replacements,
  };
}

/**
 * Sets the verdict to `found` if a rule's host matches. Where none does, `create` appends a rule,
 * which takes the last place from the one that says so. Its host is the pattern, which must match.
 */
function search(name: string, target: object, list: string, patterns: string[]): object[] {
  const pattern = ['SEARCH', ...patterns].join('|');
  return [
    patch(`expect-${name}`, target, [
      { op: 'add', path: `/${list}/-`, value: { verdict: 'found' } },
    ]),
    replace(`search-${name}`, target, [
      ['kind', `${list}.[host=${pattern}].verdict`, { create: true }],
    ]),
    patch(`record-${name}`, target, [
      { op: 'copy', from: `/${list}/-1/verdict`, path: VERDICT },
      { op: 'remove', path: `/${list}/-1` },
    ]),
  ];
}

/** Searches the completed hosts for slow patterns. kustomize compiles one for each rule, and twice if it has to create. */
function searchCompleted(name: string, target: object, patterns: string[]): object[] {
  const pattern = ['DECOY', ...patterns].join('|');
  return [
    replace(`mark-${name}`, target, [['kind', `completedRules.[host=${pattern}].host`]]),
    patch(`unmark-decoy-${name}`, target, [{ op: 'replace', ...DECOY }]),
    ...search(name, target, 'completedRules', ['^ConfigMap\\W*$']),
  ];
}

const FOUND = { kind: 'Ingress', annotationSelector: 'scratch/verdict=found' };
const WITH_FULL_HOST = { kind: 'Ingress', annotationSelector: 'scratch/full-host=found' };
const EVERY_HOST = 'completedRules.[host=^].host';

const TRANSFORMERS = [
  patch('add-decoy', MANAGED, [{ op: 'add', ...DECOY }]),
  replace('join-suffix', MANAGED, [
    ['kind', EVERY_HOST, { delimiter: '.', index: -1 }],
    ['data.localDomainSuffix', EVERY_HOST, { delimiter: '/.', index: 999 }],
    ['kind', EVERY_HOST, { delimiter: '/', index: 999 }],
    ['kind', `writtenRules.[host=^([^${DOT}]+${DOT}){1,4}placeholder${DOT}local\\W*$].host`],
  ]),
  ...searchCompleted('invalid-host', MANAGED, INVALID),
  patch('refuse-invalid-host', FOUND, [
    { op: 'remove', path: '/a host of a managed Ingress is not a valid host name' },
  ]),
  // The large pattern is slow, so only an Ingress that spells out a full host pays for it.
  ...search('full-host', MANAGED, 'writtenRules', [DOT]),
  patch('keep-full-host', MANAGED, [
    { op: 'copy', from: VERDICT, path: '/metadata/annotations/scratch~1full-host' },
  ]),
  ...searchCompleted('foreign-host', WITH_FULL_HOST, DIFFERS),
  patch('refuse-foreign-host', FOUND, [
    { op: 'remove', path: '/a host of a managed Ingress is not under localDomainSuffix' },
  ]),
  patch(
    'remove-host-checks',
    MANAGED,
    ['/writtenRules', '/completedRules', VERDICT, '/metadata/annotations/scratch~1full-host'].map(
      (path) => ({ op: 'remove', path }),
    ),
  ),
];

export const files: FileSource = () => ({
  'kustomize/components/ingress-management/host-checks.yaml': `# Fails the build if a managed host is invalid, or is not under the internal suffix.
# Written by \`npm run generate\` from tools/src/generated/host-checks.generated.ts, which explains it.
${toYamlStream(JSON.parse(JSON.stringify(TRANSFORMERS)) as unknown[])}`,
});
