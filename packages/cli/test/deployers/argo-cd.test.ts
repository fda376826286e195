import {
  startArgoCd,
  startChartRepository,
  startCluster,
  startControllers,
} from '@ws-shared/test-cluster';
import { commitAll, createRepo, git, tempDir, wsShared } from '@ws-shared/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NAMESPACES, probeChart, randomApplication } from './argo-cd-applications.js';
import { CLUSTER_SECRET, randomApplicationSet } from './argo-cd-sets.js';
import { randomSyncs } from './argo-cd-syncs.js';
import {
  caseCount,
  caseName,
  casesIn,
  failedCases,
  choices,
  configMap,
  outcomes,
  under,
  yaml,
} from './random.js';

const COMPARED = {
  ClusterRole: '/apis/rbac.authorization.k8s.io/v1/clusterroles',
  ConfigMap: '/api/v1/configmaps',
  Deployment: '/apis/apps/v1/deployments',
  Ingress: '/apis/networking.k8s.io/v1/ingresses',
};

const list = async (cluster, path) => (await cluster.request('GET', path)).body.items;

/** Undefined while Argo CD is still at work on it. */
function hasFailed({ kind, status = {} }) {
  const holds = (type) =>
    status.conditions?.some((one) => type.test(one.type) && one.status !== 'False');
  if (kind === 'ApplicationSet') {
    return holds(/ErrorOccurred/) || (holds(/ResourcesUpToDate/) ? false : undefined);
  }
  if (holds(/Error$/) || /Failed|Error/.test(status.operationState?.phase)) return true;
  return status.sync?.status === 'Synced' ? false : undefined;
}

async function settledDeployers(cluster) {
  const deployers = [
    ...(await list(cluster, '/apis/argoproj.io/v1alpha1/applicationsets')),
    ...(await list(cluster, '/apis/argoproj.io/v1alpha1/applications')),
  ];
  return deployers.every((one) => hasFailed(one) !== undefined) ? deployers : undefined;
}

/** Objects as Argo CD sent them, without the mark by which it knows its own. */
async function appliedObjects(cluster) {
  const live = await Promise.all(Object.values(COMPARED).map((path) => list(cluster, path)));
  return live.flat().flatMap(({ metadata }) => {
    const text = metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
    if (text === undefined) return [];
    const object = JSON.parse(text);
    delete object.metadata.annotations['argocd.argoproj.io/tracking-id'];
    if (Object.keys(object.metadata.annotations).length === 0) delete object.metadata.annotations;
    return object;
  });
}

let cluster, argoCd;

beforeAll(async () => {
  cluster = await startCluster();
  argoCd = await startArgoCd(cluster);
  await cluster.apply(
    ...NAMESPACES.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
    CLUSTER_SECRET,
  );
}, 600_000);

afterAll(async () => {
  await argoCd?.stop();
  await cluster?.stop();
});

test(
  'build gives what Argo CD applies, and fails where it does',
  { timeout: 1_200_000 },
  async ({ onTestFinished }) => {
    const charts = await startChartRepository(
      ...['1.0.0', '1.1.0'].map((version) => tempDir(probeChart('remote', version))),
    );
    onTestFinished(charts.stop);

    const repo = createRepo();
    const setting = { random: choices(), repoURL: `file://${repo}`, chartsURL: charts.url };
    const names = Array.from({ length: caseCount(125) }, (_, index) => caseName(index));
    const cases = names.map((name, index) =>
      (index % 5 < 3 ? randomApplication : randomApplicationSet)(name, setting),
    );
    const settings = configMap(
      'argocd-cm',
      { 'kustomize.buildOptions': '--enable-helm' },
      { namespace: 'argocd' },
    );
    const root = {
      ...under('probe', probeChart('probe')),
      'argocd/settings.yaml': yaml(settings, CLUSTER_SECRET),
      'argocd/kustomization.yaml': yaml({
        resources: ['settings.yaml', ...names.map((name) => `${name}.yaml`)],
      }),
      ...Object.fromEntries(
        cases.map(({ deployer }, index) => [`argocd/${names[index]}.yaml`, yaml(deployer)]),
      ),
    };
    commitAll(repo, 'Add the cases', Object.assign(root, ...cases.map(({ files }) => files)));
    git(repo, 'remote', 'add', 'origin', setting.repoURL);

    // A few at a time, so that no wait is long on a busy machine.
    let deployers;
    for (let start = 0; start < cases.length; start += 25) {
      await cluster.apply(...cases.slice(start, start + 25).map(({ deployer }) => deployer));
      await argoCd.until('it has settled', async () => {
        await new Promise((resolve) => setTimeout(resolve, 1500));
        return (deployers = await settledDeployers(cluster));
      });
    }
    const refused = casesIn(
      deployers
        .filter(hasFailed)
        .map(({ metadata }) => metadata.name)
        .join(' '),
    );
    const expected = outcomes(names, await appliedObjects(cluster), refused);

    const { stdout, stderr } = await wsShared(repo, ['build', '--json']);
    const built = JSON.parse(stdout).filter(({ kind }) => kind in COMPARED);
    const actual = outcomes(names, built, failedCases(stderr));
    for (const [index, name] of names.entries()) {
      expect.soft(actual[name], `${yaml(cases[index].deployer)}`).toEqual(expected[name]);
    }
    expect(refused.size).toBeGreaterThan(names.length / 20);
    expect(refused.size).toBeLessThan(names.length / 2);
  },
);

const APPLICATIONS = '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications';

/** Applies each project and Application, syncs once, and gives the names of those that do not get through. */
async function stoppedSyncs(states) {
  const names = states.map(({ deployer }) => deployer.metadata.name);
  const patch = (name, body) => cluster.request('PATCH', `${APPLICATIONS}/${name}`, body);
  const once = async (what, wanted, isDone) => {
    let own;
    await argoCd.until(what, async () => {
      await new Promise((resolve) => setTimeout(resolve, 500));
      const all = await list(cluster, APPLICATIONS);
      own = all.filter(({ metadata }) => wanted.includes(metadata.name));
      // Argo CD may miss that a hook is done, and would look again only after some minutes.
      const running = own.filter(
        (one) => !isDone(one) && one.status?.operationState?.phase === 'Running',
      );
      for (const { metadata } of running)
        await patch(metadata.name, { metadata: { annotations: refresh } });
      return own.every(isDone);
    });
    return own;
  };
  // A sync that is started by hand takes its options from the operation.
  const policies = new Map(
    states.map(({ deployer }) => [deployer.metadata.name, deployer.spec.syncPolicy]),
  );
  const refresh = { 'argocd.argoproj.io/refresh': 'normal' };
  await cluster.apply(...states.map(({ project }) => project));
  await cluster.apply(
    ...states.map(({ deployer }) => ({
      ...deployer,
      metadata: { ...deployer.metadata, annotations: refresh },
    })),
  );
  const compared = await once(
    'it has compared',
    names,
    ({ metadata, status }) => status && !metadata.annotations?.['argocd.argoproj.io/refresh'],
  );
  const valid = compared
    .filter(({ status }) => !status.conditions?.some(({ type }) => type.endsWith('Error')))
    .map(({ metadata }) => metadata.name);
  await Promise.all(
    valid.map((name) =>
      patch(name, { operation: { sync: policies.get(name) }, status: { operationState: null } }),
    ),
  );
  // No pod runs here, so a sync that has come to a Job waits for good.
  const synced = await once(
    'it has synced',
    valid,
    ({ status: { operationState: state } }) =>
      state?.finishedAt ?? state?.syncResult?.resources?.some(({ kind }) => kind === 'Job'),
  );
  const maps = new Set(
    (await list(cluster, COMPARED.ConfigMap)).map(({ metadata }) => metadata.name),
  );
  const passed = synced
    .filter(
      ({
        metadata: { name },
        status: {
          operationState: { phase },
        },
      }) => (phase === 'Running' ? maps.has(`${name}-needed`) : phase === 'Succeeded'),
    )
    .map(({ metadata }) => metadata.name);
  return new Set(names.filter((name) => !passed.includes(name)));
}

/** A few at a time, so that no wait is long on a busy machine. */
async function stoppedInBatches(states) {
  const stopped: string[] = [];
  for (let start = 0; start < states.length; start += 32)
    stopped.push(...(await stoppedSyncs(states.slice(start, start + 32))));
  return new Set(stopped);
}

const SYNC_RULES =
  /^(?:not-permitted-by-project|invalid-application|object-without-namespace|sync-order)$/;

test(
  'validate reports the first and second syncs that Argo CD does not finish',
  { timeout: 1_200_000 },
  async ({ onTestFinished }) => {
    // Argo CD deletes an earlier hook in the foreground, which only the garbage collector completes.
    const collector = startControllers(cluster, 'garbage-collector-controller');
    onTestFinished(() => collector.stop());
    const [repo, random] = [createRepo(), choices()];
    git(repo, 'remote', 'add', 'origin', `file://${repo}`);
    const names = Array.from({ length: caseCount(64) }, (_, index) => caseName(500 + index));
    const cases = names.map((name) => randomSyncs(name, `file://${repo}`, random));
    const root = {
      'argocd/kustomization.yaml': yaml({ resources: names.map((name) => `${name}.yaml`) }),
    };

    const compare = async (states, args, counts) => {
      commitAll(
        repo,
        'Change the cases',
        Object.assign({}, root, ...states.map(({ files }) => files)),
      );
      const [stopped, { stdout }] = await Promise.all([
        stoppedInBatches(states),
        wsShared(repo, ['validate', '--json', ...args]),
      ]);
      const findings = JSON.parse(stdout).findings.filter(
        (one) => SYNC_RULES.test(one.rule) && counts(one),
      );
      const reported = casesIn(findings.map(({ file }) => file).join(' '));
      for (const { deployer, files } of states) {
        const { name } = deployer.metadata;
        expect.soft(reported.has(name), Object.values(files).join('---\n')).toBe(stopped.has(name));
      }
      expect(stopped.size).toBeGreaterThan(states.length / 10);
      expect(stopped.size).toBeLessThan(states.length * 0.7);
      return stopped;
    };
    const stopped = await compare(
      cases.map(([first]) => first),
      [],
      () => true,
    );
    // The warnings about waves and about CreateNamespace speak only of a first sync.
    await compare(
      cases.filter((_, index) => !stopped.has(names[index])).map(([, second]) => second),
      ['--base', 'HEAD~1'],
      ({ severity, message }) => severity === 'error' || !/first sync|to create/.test(message),
    );
  },
);
