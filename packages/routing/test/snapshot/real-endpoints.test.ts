import { startCluster, startControllers } from '@ws-shared/test-cluster';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { containerPort, keptFields, podsOf, snapshotOf } from '../../src/snapshot/index.js';

const CASES = 200;
const protocol = fc.constantFrom(undefined, undefined, 'TCP', 'UDP');
const portName = fc.constantFrom('http', 'http', 'web');
const labels = fc.dictionary(fc.constantFrom('app', 'tier'), fc.constantFrom('a', 'a', 'b', ''));

const anyWorkload = fc.record({
  kind: fc.constantFrom('Deployment', 'StatefulSet', 'Pod'),
  isInOtherNamespace: fc.constantFrom(false, false, false, true),
  labels,
  containers: fc.array(
    fc.record({
      role: fc.constantFrom('main', 'main', 'init', 'sidecar'),
      ports: fc.uniqueArray(fc.record({ name: portName, protocol }), {
        selector: (port) => port.name,
      }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
});
const anyCase = fc.record({
  workloads: fc.array(anyWorkload, { minLength: 1, maxLength: 2 }),
  selector: fc.oneof(labels, fc.constant({})),
  /** Selects by the label that the StatefulSet controller adds. */
  podOf: fc.constantFrom(undefined, undefined, undefined, undefined, 0, 1),
  port: fc.record({
    targetPort: fc.oneof(portName, portName, fc.constantFrom(undefined, 9000)),
    protocol,
  }),
});

function workloadOf({ kind, isInOtherNamespace, labels, containers }, id, index) {
  const name = `${id}-w${index}`;
  const built = containers.map(({ role, ports }, at) => ({
    name: `${role}-${at}`,
    image: 'none',
    restartPolicy: role === 'sidecar' ? 'Always' : undefined,
    ports: ports.map((port, offset) => ({ ...port, containerPort: 8000 + 10 * at + offset })),
  }));
  const isMain = (container) => container.name.startsWith('main');
  const metadata = { name, namespace: isInOtherNamespace ? 'other' : 'shop' };
  const template = {
    metadata: { labels: { ...labels, case: id, workload: name } },
    spec: {
      containers: [{ name: 'bare', image: 'none' }, ...built.filter(isMain)],
      initContainers: built.filter((container) => !isMain(container)),
    },
  };
  if (kind === 'Pod') {
    return {
      apiVersion: 'v1',
      kind,
      metadata: { ...metadata, ...template.metadata },
      spec: template.spec,
    };
  }
  const spec = { selector: { matchLabels: { workload: name } }, template };
  return { apiVersion: 'apps/v1', kind, metadata, spec };
}

function objectsOf({ workloads, selector, podOf, port }, index) {
  const id = `c${index}`;
  const pod =
    podOf === undefined ? {} : { 'statefulset.kubernetes.io/pod-name': `${id}-w${podOf}-0` };
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: id, namespace: 'shop' },
    spec: {
      selector: { case: id, ...selector, ...pod },
      ports: [{ port: 80, ...port }],
      publishNotReadyAddresses: true,
    },
  };
  return { service, workloads: workloads.map((one, at) => workloadOf(one, id, at)) };
}

let cluster, controllers;
beforeAll(async () => {
  cluster = await startCluster();
  const names = ['endpointslice', 'deployment', 'replicaset', 'statefulset'];
  controllers = startControllers(cluster, ...names.map((name) => `${name}-controller`));
  for (const name of ['shop', 'other']) {
    await cluster.apply(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
    );
  }
});
afterAll(async () => {
  await controllers?.stop();
  await cluster?.stop();
});

const list = async (path) => (await cluster.request('GET', path)).body.items;
async function createAll(resources) {
  const answers = await Promise.all(resources.map((resource) => cluster.create(resource)));
  expect(answers.filter(({ status }) => status !== 201)).toEqual([]);
}

test('selectors and ports give the endpoints that kube-controller-manager writes', async () => {
  const cases = fc.sample(anyCase, CASES).map(objectsOf);
  const workloads = cases.flatMap((one) => one.workloads);
  const services = cases.map(({ service }) => service);

  await createAll(workloads);
  let pods;
  await controllers.until('it has made the pods', async () => {
    pods = await list('/api/v1/pods');
    return pods.length === workloads.length;
  });
  // No kubelet runs, so the test gives each pod its address. Nothing connects to it.
  await Promise.all(
    pods.map(({ metadata: { namespace, name } }, index) => {
      const ip = `10.1.${index >> 7}.${1 + (index & 127)}`;
      const status = { podIP: ip, podIPs: [{ ip }] };
      return cluster.request('PATCH', `/api/v1/namespaces/${namespace}/pods/${name}/status`, {
        status,
      });
    }),
  );
  // The controller sees changes in order, so once this one has its endpoint, it knows every pod.
  const last = objectsOf({ workloads: [{ kind: 'Pod', labels: {}, containers: [] }] }, 'last');
  await createAll([...last.workloads, last.service]);
  await cluster.request('PATCH', '/api/v1/namespaces/shop/pods/clast-w0/status', {
    status: { podIP: '10.2.0.1', podIPs: [{ ip: '10.2.0.1' }] },
  });
  const SLICES = '/apis/discovery.k8s.io/v1/namespaces/shop/endpointslices';
  const ownerOf = ({ metadata }) => metadata.labels['kubernetes.io/service-name'];
  await controllers.until('it has seen the pods', async () =>
    (await list(SLICES)).some(({ endpoints }) => endpoints?.length > 0),
  );
  await createAll(services);

  const snapshot = snapshotOf([...services, ...workloads].map(keptFields));
  const predicted = snapshot.resources
    .slice(0, CASES)
    .map((service) =>
      (podsOf(snapshot, service).pods ?? [])
        .map(
          (pod) =>
            `${pod.workload.resource.metadata.name}:${containerPort(pod, service.resource.spec.ports[0])}`,
        )
        .sort(),
    );
  const workloadOfPod = new Map(
    pods.map(({ metadata }) => [metadata.name, metadata.labels.workload]),
  );
  await controllers.until(
    'each Service has a slice',
    async () => new Set((await list(SLICES)).map(ownerOf)).size > CASES,
  );
  const actual = async () => {
    const slices = await list(SLICES);
    return services.map(({ metadata }) =>
      slices
        .filter((slice) => ownerOf(slice) === metadata.name)
        .flatMap(({ endpoints, ports }) =>
          (endpoints ?? []).map(
            ({ targetRef }) => `${workloadOfPod.get(targetRef.name)}:${ports?.[0]?.port}`,
          ),
        )
        .sort(),
    );
  };
  // A Service whose pods have different ports gets its slices one after another.
  await expect.poll(actual, { timeout: 20_000, interval: 250 }).toEqual(predicted);

  const count = (test) => predicted.filter(test).length;
  expect(count((endpoints) => endpoints.length === 0)).toBeGreaterThan(20);
  expect(count((endpoints) => endpoints.some((one) => one.endsWith(':undefined')))).toBeGreaterThan(
    10,
  );
  expect(count((endpoints) => endpoints.some((one) => /:80\d\d$/.test(one)))).toBeGreaterThan(10);
}, 180_000);
