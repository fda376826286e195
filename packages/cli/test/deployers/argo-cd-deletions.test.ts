import { setTimeout as sleep } from 'node:timers/promises';
import { resourceId } from '@ws-shared/manifests';
import { startArgoCd, startCluster, startControllers } from '@ws-shared/test-cluster';
import { commitAll, createRepo, git, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { application, deletionCase } from './argo-cd-deletion-cases.js';
import { caseCount, choices, configMap, yaml } from './random.js';

const APPLICATIONS = '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications';
const COMPARED = {
  Application: APPLICATIONS,
  ApplicationSet: '/apis/argoproj.io/v1alpha1/applicationsets',
  ConfigMap: '/api/v1/configmaps',
  CustomResourceDefinition: '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
  Namespace: '/api/v1/namespaces',
  PersistentVolumeClaim: '/api/v1/persistentvolumeclaims',
};

/** The id of each object that is not being deleted, by its uid. */
async function living(cluster, groups) {
  const lists = [
    ...Object.entries(COMPARED),
    ...groups.map((group) => ['Note', `/apis/${group}/v1/notes`]),
  ];
  const found = lists.map(async ([kind, path]) => {
    const items = (await cluster.request('GET', path)).body.items ?? [];
    return items
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(({ metadata }) => [metadata.uid, resourceId({ kind, metadata })]);
  });
  return new Map((await Promise.all(found)).flat());
}

test(
  'Argo CD deletes exactly the objects that diff says it prunes',
  { timeout: 1_200_000 },
  async ({ onTestFinished }) => {
    const repo = createRepo();
    const repoURL = `file://${repo}`;
    git(repo, 'remote', 'add', 'origin', repoURL);
    const random = choices();
    const pick = (items) => random.pick(...items);
    const cases = Array.from({ length: caseCount(60) }, (_, index) =>
      deletionCase(`case${index}x`, index, repoURL, pick),
    );
    const roots = ['pruning', 'keeping'].map((name) =>
      application(`argocd-${name}`, name, repoURL, { automated: { prune: name === 'pruning' } }),
    );
    const files = {
      'roots.yaml': yaml(...roots),
      'pruning/settings.yaml': yaml(configMap('pruning', {})),
      'keeping/settings.yaml': yaml(configMap('keeping', {})),
    };
    const base = commitAll(repo, 'Add', Object.assign(files, ...cases.map((one) => one.before)));

    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    // Argo CD reads every schema again when a CRD comes, so it finds them there and takes them over.
    const crds = cases.flatMap(({ crd }) => crd ?? []);
    await cluster.apply(
      ...cases.map(({ name }) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
      ...crds,
    );
    const argoCd = await startArgoCd(cluster);
    onTestFinished(argoCd.stop);
    const applications = async () => (await cluster.request('GET', APPLICATIONS)).body.items;
    const patch = ({ metadata }, body) =>
      cluster.request('PATCH', `${APPLICATIONS}/${metadata.name}`, body);
    // Each step forward starts a new wait, so that none is long on a busy machine.
    const untilNone = async (what, countLeft) => {
      for (let left = Infinity; left > 0;) {
        await argoCd.until(what, async () => {
          await sleep(1000);
          const now = countLeft(await applications());
          return now < left && ((left = now), true);
        });
      }
    };

    await cluster.apply(...roots);
    await untilNone('all are made', (all) => cases.length + roots.length - all.length);
    for (const one of await applications()) {
      const { automated, syncOptions } = one.spec.syncPolicy;
      if (!automated || automated.enabled === false)
        await patch(one, { operation: { sync: { syncOptions } } });
    }
    const isSynced = ({ operation, status }) =>
      !operation && status?.operationState?.phase === 'Succeeded';
    await untilNone('all are synced', (all) => all.filter((one) => !isSynced(one)).length);
    const controllers = startControllers(
      cluster,
      'garbage-collector-controller',
      'namespace-controller',
      'persistentvolumeclaim-protection-controller',
    );
    onTestFinished(() => controllers.stop());
    const groups = crds.map(({ spec }) => spec.group);
    const before = await living(cluster, groups);

    const head = commitAll(repo, 'Change', Object.assign({}, ...cases.map((one) => one.after)));
    const refresh = { metadata: { annotations: { 'argocd.argoproj.io/refresh': 'normal' } } };
    await Promise.all((await applications()).map((one) => patch(one, refresh)));
    const { stdout } = await wsShared(repo, ['diff', '--base', base, '--json']);
    const { deletions } = JSON.parse(stdout);
    const said = deletions.filter(({ isPruned }) => isPruned).map(({ resource }) => resource);

    // A sync that waits for a person, or whose namespace it has just deleted, does no more.
    const isAtRest = ({ metadata, operation, status }) =>
      metadata.deletionTimestamp ||
      (status?.sync?.revision === head &&
        (!operation || /confirmation|Retrying/.test(status.operationState?.message)));
    await untilNone(
      'all have seen the change',
      (all) => all.filter((one) => !isAtRest(one)).length,
    );
    // Nothing announces that no more will be deleted. So wait for calm, and longer while some are missing.
    let deleted = [];
    for (let calm = 0; calm < (said.every((id) => deleted.includes(id)) ? 3 : 40); calm++) {
      await sleep(1000);
      const now = await living(cluster, groups);
      const gone = [...before].flatMap(([uid, id]) => (now.has(uid) ? [] : id));
      if (gone.length > deleted.length) calm = 0;
      deleted = gone;
    }

    for (const { name, change, before: files } of cases) {
      const own = (ids) => ids.filter((id) => id.includes(name)).sort();
      expect.soft(own(said), `${change}\n${yaml(files)}`).toEqual(own(deleted));
    }
    const harmed = cases.filter(({ name }) => deleted.some((id) => id.includes(name)));
    expect(harmed.length).toBeGreaterThan(cases.length / 3);
    expect(deletions.length - said.length).toBeGreaterThan(cases.length / 3);
  },
);
