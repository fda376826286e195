// What a cluster's objects say about its Argo CD.
import { memoized } from '@ws-shared/collections';
import { field, listAt, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing';
import { objectsOfKind, type Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf } from '../reading.js';

export function configMapsNamed(snapshot: Snapshot, name: string): Resource[] {
  return objectsOfKind(snapshot, 'ConfigMap')
    .map(({ resource }) => resource)
    .filter((resource) => nameOf(resource) === name);
}

/** For each argocd-cm of the cluster, the entries of a setting that is a list in YAML. */
export function listSetting(snapshot: Snapshot, key: string): unknown[][] {
  return configMapsNamed(snapshot, 'argocd-cm').map((resource) => {
    try {
      return listAt(parseYaml(textAt(resource, 'data', key) ?? '', 'argocd-cm')[0]);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [];
    }
  });
}

/**
 * Whether an entry of `resource.exclusions` covers the object. An empty list in it matches
 * everything. An entry for particular clusters may not apply to this cluster.
 */
function excludes(entry: unknown, resource: Resource): boolean {
  const lists = (key: string, value?: string): boolean => {
    const items = listAt(entry, key);
    return items.length === 0 || items.some((item) => item === '*' || item === value);
  };
  return (
    lists('apiGroups', apiGroup(resource)) && lists('kinds', resource.kind) && lists('clusters')
  );
}

const exclusionsIn = memoized((snapshot: Snapshot) => listSetting(snapshot, 'resource.exclusions'));

/** Whether argocd-cm is here, and tells Argo CD never to apply objects of this kind. */
export function isExcluded(snapshot: Snapshot, resource: Resource): boolean {
  const settings = exclusionsIn(snapshot);
  return (
    settings.length > 0 &&
    settings.every((entries) => entries.some((entry) => excludes(entry, resource)))
  );
}

/** The types of Argo CD's Secrets, such as `repository`, that may add to the project that they name. */
export const projectScopedTypes = memoized((snapshot: Snapshot): Set<string> => {
  const types = snapshot.resources.flatMap(({ resource }) => {
    if (!resource.kind.endsWith('Secret')) return [];
    const text = JSON.stringify(resource);
    const type = /"argocd\.argoproj\.io\/secret-type":"(\w+)"/.exec(text)?.[1];
    // An operator may copy all the keys of a Secret from a vault.
    const mayNameProject = text.includes('"project"') || field(resource, 'spec', 'dataFrom');
    return type && mayNameProject ? type : [];
  });
  return new Set(types);
});
