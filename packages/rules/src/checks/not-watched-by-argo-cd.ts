import { memoized } from '@ws-shared/collections';
import { listAt, resourceId, textAt } from '@ws-shared/manifests';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { argoObjects, projectName } from '../argo-cd/applications.js';
import { configMapsNamed } from '../argo-cd/installation.js';
import { listsNamespace } from '../argo-cd/projects.js';
import { nameOf, namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

/** The key of argocd-cmd-params-cm that lets each kind live in other namespaces. */
const SETTINGS: Record<string, string | undefined> = {
  Application: 'application.namespaces',
  ApplicationSet: 'applicationsetcontroller.namespaces',
  AppProject: undefined,
};

/** An Argo CD that was installed by hand is likely to run in a namespace with such a name. */
const LIKELY_HOME = /argo|gitops/;

const ownedUnits = memoized(
  ({ deployers = [] }: Snapshot) => new Set(deployers.map(({ unit }) => unit)),
);

/**
 * The namespaces that Argo CD runs in. Its settings prove them. Without settings, the namespaces of
 * the root Applications are the best guess, since those are applied to Argo CD by hand.
 */
function homesIn(snapshot: Snapshot, objects: Deployed[]): { homes: string[]; isProven: boolean } {
  const installed = [
    ...configMapsNamed(snapshot, 'argocd-cm'),
    ...argoObjects(snapshot, 'ArgoCD').map(({ resource }) => resource),
  ].flatMap((resource) => namespaceOf(resource) ?? []);
  const roots = objects
    .filter(({ unit }) => !ownedUnits(snapshot).has(unit))
    .map(({ resource }) => namespaceOf(resource) ?? 'argocd');
  const isProven = installed.length > 0;
  return { homes: [...new Set(isProven ? installed : roots)], isProven };
}

/** Why Argo CD passes over an object that is outside its own namespace, if it does. */
function obstacle(
  snapshot: Snapshot,
  { resource }: Deployed,
  namespace: string,
): { reason: string; isCertain: boolean } | undefined {
  const key = SETTINGS[resource.kind];
  if (key === undefined) return { reason: 'it reads projects only there', isCertain: false };
  const name = resource.kind === 'Application' ? projectName(resource) : undefined;
  const projects = argoObjects(snapshot, 'AppProject').filter(
    (one) => nameOf(one.resource) === name,
  );
  const isInvited = projects.some((one) =>
    listsNamespace(listAt(one.resource, 'spec', 'sourceNamespaces'), namespace),
  );
  if (projects.length > 0 && !isInvited) {
    const reason = `the sourceNamespaces of the project ${name} do not list ${namespace}`;
    return { reason, isCertain: true };
  }
  const settings = configMapsNamed(snapshot, 'argocd-cmd-params-cm');
  const items = settings.flatMap((one) => textAt(one, 'data', key)?.split(',') ?? []);
  if (
    listsNamespace(
      items.map((item) => item.trim()),
      namespace,
    )
  )
    return undefined;
  const mayBeSet = (): boolean =>
    isInvited ||
    argoObjects(snapshot, 'ArgoCD').length > 0 ||
    snapshot.unseen.some(({ names }) => names?.includes(key));
  if (settings.length === 0 && mayBeSet()) return undefined;
  // A flag of the controller can take the place of the setting, but only with the project's consent.
  const isCertain = settings.length > 0 && !isInvited && name !== undefined;
  return { reason: `${key} does not list ${namespace}`, isCertain };
}

export const notWatchedByArgoCd: Rule = {
  id: 'not-watched-by-argo-cd',
  severity: 'error',
  summary:
    'An Application, ApplicationSet or AppProject is in a namespace where Argo CD does not look.',
  explanation: `Argo CD ignores such an object. Its parent Application syncs and shows as healthy, but the child
deploys nothing. The usual cause is a child Application without a namespace, which then lands in its
parent's destination namespace.

By default, Argo CD reads only its own namespace. An Application in another namespace works only if
that namespace is listed both in \`application.namespaces\` of argocd-cmd-params-cm and in the
\`sourceNamespaces\` of its project. For an ApplicationSet, the namespace must be listed in
\`applicationsetcontroller.namespaces\`.

The finding is an error for an Application that a deployer applies, if the repository holds Argo
CD's settings. Otherwise it is a warning. Without those settings, the rule assumes that Argo CD runs
in the namespace of the root Applications, which are applied by hand. A namespace with \`argo\` or
\`gitops\` in its name may hold an Argo CD that was installed by hand, so an object there never gets
an error.`,
  remedy: "Set metadata.namespace to Argo CD's own.",
  acrossOverlays: true,
  check(snapshot) {
    if (snapshot.deployers === undefined) return [];
    const objects = Object.keys(SETTINGS).flatMap((kind) => argoObjects(snapshot, kind));
    const { homes, isProven } = homesIn(snapshot, objects);
    if (homes.length === 0) return [];
    const withProjects = new Set(
      argoObjects(snapshot, 'AppProject').map(({ resource }) => namespaceOf(resource)),
    );
    return objects.flatMap((subject): DraftFinding | [] => {
      const namespace = namespaceOf(subject.resource);
      if (namespace === undefined || homes.includes(namespace)) return [];
      const isLikelyHome = LIKELY_HOME.test(namespace);
      const found = isLikelyHome && !isProven ? undefined : obstacle(snapshot, subject, namespace);
      if (found === undefined) return [];
      const mayHaveAnother =
        isLikelyHome || withProjects.has(namespace) || !ownedUnits(snapshot).has(subject.unit);
      const home = homes.join(' and ');
      return {
        subject,
        path: ['metadata', 'namespace'],
        message: `Argo CD passes over ${resourceId(subject.resource)}: it ${isProven ? 'runs' : 'seems to run'} in ${home}, and ${found.reason}`,
        fix: `Write "namespace: ${homes[0]}" in its metadata.`,
        cause: `${subject.unit} ${namespace} ${found.reason}`,
        ...(!(isProven && found.isCertain && !mayHaveAnother) && { isUnproven: true }),
      };
    });
  },
};
