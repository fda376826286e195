import { toYamlStream } from '@ws-shared/manifests';
import { PROPERTY_SEED } from '@ws-shared/testkit';
import fc from 'fast-check';

/** Set WS_SHARED_TEST_CASES to try fewer or more. */
export const caseCount = (usual: number) => Number(process.env.WS_SHARED_TEST_CASES ?? usual);

/** Seeded choices. The cases are made up front, because all share one run of the real program. */
export function choices() {
  const [numbers] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat(999))), {
    seed: PROPERTY_SEED,
    numRuns: 1,
  });
  const chance = (share: number) => numbers.next().value < share * 1000;
  return {
    chance,
    pick: <Item>(...items: Item[]): Item => items[numbers.next().value % items.length],
    /** Each entry, or not. */
    some: <Value>(share: number, entries: Record<string, Value>) =>
      Object.fromEntries(Object.entries(entries).filter(() => chance(share))),
  };
}

export type Choices = ReturnType<typeof choices>;

export const yaml = (...documents: unknown[]) => toYamlStream(documents);

export const configMap = (name: string, data: object = { from: name }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const deployment = (name: string) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'web', image: 'web:1' }] },
    },
  },
});

export const ingress = (name: string, host = `${name}.example.com`) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name },
  spec: {
    rules: [
      {
        host,
        http: {
          paths: [
            { path: '/', pathType: 'Prefix', backend: { service: { name, port: { number: 80 } } } },
          ],
        },
      },
    ],
  },
});

export const component = (name: string) => ({
  'kustomization.yaml': yaml({
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    resources: ['extra.yaml'],
    commonAnnotations: { component: 'was here' },
  }),
  'extra.yaml': yaml(configMap(`${name}-extra`)),
});

export const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** Every case has a name such as `c012`, and puts it in its paths and in its objects' names. */
export const caseName = (index: number) => `c${String(index).padStart(3, '0')}`;

export const casesIn = (text: string) => new Set(text.match(/\bc\d{3}\b/g));

/** The cases that `build` names as not built. Its notes name overlays that nothing deploys. */
export const failedCases = (stderr: string) => casesIn(stderr.replace(/^note: .*/gm, ''));

/** For each case, whether it failed and its objects in a fixed order. */
export function outcomes(names: string[], objects, failed: Set<string>) {
  const id = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;
  const sorted = objects.toSorted((a, b) => id(a).localeCompare(id(b)));
  return Object.fromEntries(
    names.map((name) => [
      name,
      { failed: failed.has(name), objects: sorted.filter((one) => id(one).includes(name)) },
    ]),
  );
}
