import { groupBy, memoized } from '@ws-shared/collections';
import {
  entriesAt,
  listAt,
  matchesSelector,
  field,
  resourceId,
  textAt,
  type Resource,
} from '@ws-shared/manifests';
import { apiGroup, scopeFinder } from '@ws-shared/routing/kinds';
import {
  holdsVariable,
  lookUp,
  type Deployed,
  type Snapshot,
  type UnitDeployer,
} from '@ws-shared/routing/snapshot';
import {
  applicationsIn,
  argoObjects,
  placeIn,
  projectName,
  sourcePaths,
  type Application,
} from '../argo-cd/applications.js';
import { isExcluded, listSetting, projectScopedTypes } from '../argo-cd/installation.js';
import { clusterOf, permitsDestination, permitsSource, refusingList } from '../argo-cd/projects.js';
import { isNewNamespace } from '../namespaces.js';
import { nameOf, namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

const projectsIn = memoized((snapshot: Snapshot) =>
  groupBy(
    argoObjects(snapshot, 'AppProject').map(({ resource }) => resource),
    nameOf,
  ),
);

const globalProjectsIn = memoized((snapshot: Snapshot) =>
  listSetting(snapshot, 'globalProjects').flat(),
);

/** The Application's project, with the lists that it inherits from global projects. */
function projectOf(snapshot: Snapshot, application: Resource): Resource | undefined {
  const named = projectsIn(snapshot).get(projectName(application)) ?? [];
  const beside = named.filter((one) => namespaceOf(one) === namespaceOf(application));
  const [project, rival] = beside.length > 0 ? beside : named;
  if (project === undefined || rival) return undefined;
  const parents = globalProjectsIn(snapshot)
    .filter((entry) =>
      matchesSelector(field(entry, 'labelSelector'), project.metadata?.labels ?? {}),
    )
    .map((entry) => projectsIn(snapshot).get(textAt(entry, 'projectName'))?.[0]);
  if (parents.length === 0) return project;
  if (parents.includes(undefined)) return undefined;
  const lists = ['cluster', 'namespace']
    .flatMap((scope) => [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`])
    .concat('sourceRepos', 'destinations')
    .map((key) => [key, [project, ...parents].flatMap((one) => listAt(one, 'spec', key))] as const)
    .filter(([, items]) => items.length > 0);
  return { ...project, spec: Object.fromEntries([...entriesAt(project.spec), ...lists]) };
}

/**
 * Whether the project holds a variable that Flux may fill in, so that what it permits is not known.
 */
const isOpen = memoized((project: Resource) => holdsVariable(JSON.stringify(project.spec)));

/** Says whether the project surely refuses the namespace, probably does, or permits it. */
function destinationVerdict(
  snapshot: Snapshot,
  project: Resource,
  application: Resource,
  namespace: string | undefined,
): Pick<DraftFinding, 'isUnproven'> | undefined {
  const { certain, likely } = clusterOf(application);
  if (permitsDestination(project, likely, namespace) || holdsVariable(namespace)) return undefined;
  const mayBeAdded =
    projectScopedTypes(snapshot).has('cluster') ||
    listAt(project.spec, 'destinations').length === 0;
  return mayBeAdded || permitsDestination(project, certain, namespace) ? { isUnproven: true } : {};
}

function refusedFields(snapshot: Snapshot, application: Application): DraftFinding[] {
  const { resource } = application;
  const project = projectOf(snapshot, resource);
  if (project === undefined || isOpen(project)) return [];
  const refuses = `the project ${nameOf(project)} does not permit`;
  const mayBeAdded =
    projectScopedTypes(snapshot).has('repository') ||
    listAt(project.spec, 'sourceRepos').length === 0;
  const sources = sourcePaths(resource).flatMap((path): DraftFinding | [] => {
    const url = textAt(resource, ...path, 'repoURL');
    if (url === undefined || permitsSource(project, url)) return [];
    const shown = url.replace(/\/\/[^/]*:[^/]*@/, '//');
    return {
      ...placeIn(application, ...path, 'repoURL'),
      message: `${refuses} the source ${shown}`,
      fix: 'Add it to the project\'s sourceRepos. There a "*" in a URL stops at a slash, and a final slash counts.',
      cause: `${resourceId(application.subject.resource)} ${refuses} ${shown}`,
      ...(mayBeAdded && { isUnproven: true }),
    };
  });
  const namespace = textAt(resource, 'spec', 'destination', 'namespace');
  const { name, server } = clusterOf(resource).certain;
  const cluster = name ?? server;
  const verdict = destinationVerdict(snapshot, project, resource, namespace);
  if (verdict === undefined || cluster === undefined || holdsVariable(cluster)) return sources;
  const place = namespace ? `the namespace ${namespace}` : 'a destination without a namespace';
  return sources.concat({
    ...placeIn(application, 'spec', 'destination', ...(namespace ? ['namespace'] : [])),
    message: `${refuses} ${place} on ${cluster}, so ${resourceId(resource)} does not sync`,
    fix: "Add it to the project's destinations, or change the Application's.",
    ...verdict,
  });
}

const scopesIn = memoized(({ resources }: Snapshot) =>
  scopeFinder(resources.map(({ resource }) => resource)),
);

function refusedObject(
  snapshot: Snapshot,
  project: Resource,
  application: Resource,
  subject: Deployed,
): DraftFinding | [] {
  const { resource, guessedScope } = subject;
  const scope = scopesIn(snapshot)(resource);
  const object = { group: apiGroup(resource), kind: resource.kind, name: nameOf(resource) ?? '' };
  const asClusterWide = refusingList(project, object, 'cluster');
  const asNamespaced = refusingList(project, object, 'namespace');
  const isClusterWide = scope === 'Cluster' || guessedScope !== undefined;
  const list = isClusterWide ? asClusterWide : asNamespaced;
  // Without its CRD, a kind may have the other scope, which the project may permit.
  const isInDoubt = scope === undefined && !(isClusterWide ? asNamespaced : asClusterWide);
  const refuses = `the project ${nameOf(project)} does not permit`;
  if (list !== undefined) {
    const entry = `{ group: "${object.group}", kind: ${object.kind} }`;
    return {
      subject,
      path: ['kind'],
      message: `${refuses} ${resourceId(resource)}, so nothing of ${resourceId(application)} syncs`,
      fix: list.endsWith('Whitelist')
        ? `Add ${entry} to the project's ${list}.`
        : `Take it out of the project's ${list}, or deploy it with another project.`,
      cause: `${resourceId(application)} ${entry}`,
      ...(isInDoubt && { isUnproven: true }),
    };
  }
  const namespace = namespaceOf(resource);
  // The Application's own namespace is judged at the Application.
  if (!namespace || namespace === textAt(application, 'spec', 'destination', 'namespace'))
    return [];
  const verdict = destinationVerdict(snapshot, project, application, namespace);
  if (verdict === undefined) return [];
  return {
    subject,
    path: ['metadata', 'namespace'],
    message: `${refuses} the namespace ${namespace}, so nothing of ${resourceId(application)} syncs`,
    fix: "Add it to the project's destinations, or move the object.",
    cause: `${resourceId(application)} ${namespace}`,
    ...verdict,
    ...(isInDoubt && { isUnproven: true }),
  };
}

/** Argo CD asks the project about the Namespace only while it has yet to create it. */
function refusedCreation(
  snapshot: Snapshot,
  project: Resource,
  { createdNamespace: name, object: subject, id }: UnitDeployer,
): DraftFinding | [] {
  if (name === undefined || subject === undefined || !snapshot.units.includes(subject.unit))
    return [];
  const list = refusingList(project, { group: '', kind: 'Namespace', name }, 'cluster');
  if (!list || lookUp(snapshot, { kind: 'Namespace', name }).state === 'found') return [];
  const creators = snapshot.deployers?.filter((one) => one.createdNamespace === name) ?? [];
  if (creators.some((one) => one.project !== nameOf(project))) return [];
  const template = subject.resource.kind === 'ApplicationSet' ? ['spec', 'template'] : [];
  return {
    subject,
    path: [...template, 'spec', 'syncPolicy', 'syncOptions'],
    message: `the project ${nameOf(project)} does not permit ${id} to create the namespace ${name}`,
    fix: `Permit { group: "", kind: Namespace } in the project's ${list}, or make the namespace elsewhere.`,
    cause: `${id} creates`,
    ...(!isNewNamespace(snapshot, name) && { isUnproven: true }),
  };
}

function refusedObjects(snapshot: Snapshot): DraftFinding[] {
  const { deployers = [], resources, unseen, units } = snapshot;
  const [byUnit, members] = [groupBy(resources, ({ unit }) => unit), new Set(units)];
  const guessed = new Set(unseen.flatMap(({ cause, unit }) => (cause === 'partial' ? unit : [])));
  return deployers.flatMap((deployer) => {
    const { unit, object, remoteProject } = deployer;
    const application = deployer.application ?? object?.resource;
    if (deployer.tool !== 'argocd' || application === undefined || !members.has(unit)) return [];
    const project = object ? projectOf(snapshot, application) : remoteProject;
    if (project === undefined || isOpen(project)) return [];
    // A labelled project in another cluster may inherit permissions from that cluster's global
    // projects.
    const isInDoubt = guessed.has(unit) || (!object && project.metadata?.labels !== undefined);
    return (byUnit.get(unit) ?? [])
      .filter(({ resource }) => !isExcluded(snapshot, resource))
      .flatMap((subject) => refusedObject(snapshot, project, application, subject))
      .concat(refusedCreation(snapshot, project, deployer))
      .map((draft) => (isInDoubt ? { ...draft, isUnproven: true as const } : draft));
  });
}

export const notPermittedByProject: Rule = {
  id: 'not-permitted-by-project',
  severity: 'error',
  summary:
    "An Application's project does not permit its source, its destination or one of its objects.",
  explanation: `If the project refuses any part of an Application, Argo CD syncs none of it. The rule compares each
Application, including generated ones, with its AppProject, if the repository defines that project:

- \`sourceRepos\` must match every source. Within a URL, \`*\` stops at a slash and \`**\` does not, so
  \`https://git.example.com/*\` does not match \`https://git.example.com/team/shop\`.
- \`destinations\` must match the Application's destination, and the namespace of every object. A
  pattern that starts with \`!\` denies what it matches.
- \`clusterResourceWhitelist\` must list every cluster-wide kind, so a project without that list
  permits none. The rule also applies \`clusterResourceBlacklist\`, \`namespaceResourceWhitelist\` and
  \`namespaceResourceBlacklist\`.

If the repository holds an argocd-cm with \`globalProjects\`, the project inherits from those too.

The finding is a warning if Argo CD may permit more than the repository shows:

- the Secret of a repository or a cluster names a project;
- the project lists no source or no destination;
- Argo CD's own cluster may have a name other than \`in-cluster\`;
- it is not known whether a kind is cluster-wide.

With \`CreateNamespace=true\`, the project has to permit the kind Namespace only until the namespace
exists. That finding is therefore an error only for a namespace that is new since \`--base\`.`,
  remedy: 'Widen the project, or move the Application to another.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const drafts = [
      ...applicationsIn(snapshot).flatMap((one) => refusedFields(snapshot, one)),
      ...refusedObjects(snapshot),
    ];
    const hidden =
      drafts.length > 0 && snapshot.unseen.find(({ names }) => names?.includes('globalProjects'));
    if (!hidden) return drafts;
    const reason = `${hidden.file} may add a global project, but ${hidden.reason}`;
    for (const draft of drafts) notChecked({ ...draft, reason });
    return [];
  },
};
