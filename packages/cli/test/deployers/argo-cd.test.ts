import { join } from 'node:path';
import { startArgoCd, startChartRepository, startCluster } from '@ws-shared/test-cluster';
import { commitAll, createRepo, git, tempDir, testData, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { NAMESPACES, probeChart, randomApplication } from './argo-cd-applications.js';
import { CLUSTER_SECRET, randomApplicationSet } from './argo-cd-sets.js';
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

test(
  'build gives what Argo CD applies, and fails where it does',
  { timeout: 1_200_000 },
  async ({ skip, onTestFinished }) => {
    skip(testData === undefined, 'it needs the CRDs of Argo CD from WS_SHARED_TEST_DATA');
    const charts = await startChartRepository(
      ...['1.0.0', '1.1.0'].map((version) => tempDir(probeChart('remote', version))),
    );
    onTestFinished(charts.stop);

    const repo = createRepo();
    const setting = { random: choices(), repoURL: `file://${repo}`, chartsURL: charts.url };
    const names = Array.from({ length: caseCount(150) }, (_, index) => caseName(index));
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

    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    const argoCd = await startArgoCd(cluster, { crds: join(testData, 'crds/argo-cd') });
    onTestFinished(argoCd.stop);
    await cluster.apply(
      ...NAMESPACES.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
      CLUSTER_SECRET,
    );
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
