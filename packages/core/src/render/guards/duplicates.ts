import { resourceId, type Resource } from '@ws-shared/manifests';
import { formatFieldPath, type FieldPath, type Problem } from '@ws-shared/problems';
import { MAX_NAME_LENGTH } from '../../values/names.js';
import { type HostGroup } from '../resolve/host-groups.js';
import { pathsOn } from '../resolve/paths.js';
import type { ResolvedEntry } from '../resolve/entry.js';

/** Resources, and the field that names them. */
export interface Named {
  path: FieldPath;
  resources: Resource[];
}

export function* nameProblems(named: readonly Named[]): Iterable<Problem> {
  const owners = new Map<string, FieldPath>();
  for (const { path, resources } of named) {
    for (const resource of resources) {
      const id = resourceId(resource);
      const owner = owners.get(id);
      if (owner) {
        const message = `${id} is also made by ${formatFieldPath(owner.slice(0, 2))}`;
        yield { path, message, fix: 'Give each a name of its own.' };
      } else owners.set(id, path);
      if ((resource.metadata?.name?.length ?? 0) > MAX_NAME_LENGTH) {
        const message = `gives its ${resource.kind} a name of more than ${MAX_NAME_LENGTH} characters`;
        yield { path, message, fix: 'Shorten it.' };
      }
    }
  }
}

/** The Gateway or class that serves a group, and its entrypoints; none stands for all. */
function listeners(entry: ResolvedEntry, group: HostGroup): [string, string[]] {
  return entry.settings.gateway.enabled
    ? [`${group.gateway.namespace}/${group.gateway.name}`, []]
    : [entry.className, group.entrypoints.value.match(/[^, ]+/g) ?? []];
}

function overlap(first: string[], second: string[]): boolean {
  return first.length === 0 || second.length === 0 || first.some((name) => second.includes(name));
}

export function* routeProblems(
  entries: readonly { entry: ResolvedEntry; groups: HostGroup[] }[],
): Iterable<Problem> {
  const seen = new Map<string, { at: FieldPath; entrypoints: string[] }[]>();
  for (const { entry, groups } of entries) {
    for (const group of groups) {
      const [listener, entrypoints] = listeners(entry, group);
      for (const { name: host } of group.hosts) {
        for (const { at, path, pathType } of pathsOn(entry.paths, host)) {
          // Traefik reads ImplementationSpecific as Prefix.
          const key = `${listener} ${host} ${pathType === 'Exact'} ${path}`;
          const earlier = seen.get(key) ?? [];
          const rival = earlier.find((route) => overlap(route.entrypoints, entrypoints));
          if (!rival) seen.set(key, [...earlier, { at, entrypoints }]);
          else {
            yield {
              path: at,
              message: `the route ${host}${path} is also made by ${formatFieldPath(rival.at)}`,
              fix: 'Change the host or the path of one: Traefik would pick either at random.',
            };
          }
        }
      }
    }
  }
}
