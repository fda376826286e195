import { listAt, parseYaml, resourceId, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing';
import { argoExclusions, objectsOfKind } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';

function entriesIn(text: string): unknown[] {
  try {
    return listAt(parseYaml(text, 'argocd-cm')[0]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [];
  }
}

/** An empty list stands for all. An entry for particular clusters may not be for this one. */
function excludes(entry: unknown, resource: Resource): boolean {
  const lists = (key: string, value?: string): boolean => {
    const items = listAt(entry, key);
    return items.length === 0 || items.some((item) => item === '*' || item === value);
  };
  return (
    lists('apiGroups', apiGroup(resource)) && lists('kinds', resource.kind) && lists('clusters')
  );
}

export const excludedEndpoints: Rule = {
  id: 'excluded-endpoints',
  severity: 'error',
  summary: "Argo CD is set never to apply the hand-written endpoints of a route's Service.",
  explanation: `Argo CD passes over the kinds in \`resource.exclusions\` of argocd-cm, and from version 3 its manifests list
Endpoints and EndpointSlice there. The Application is synced, the Service has no endpoints, and Traefik answers 503
or 404.

The rule needs argocd-cm among the cluster's objects. Endpoints that were applied before the exclusion stay in the
cluster, but no change to them arrives. So it is an error only where the change since \`--base\` brings the endpoints,
and otherwise a warning.`,
  remedy: 'Take Endpoints and EndpointSlice out of resource.exclusions in argocd-cm.',
  acrossOverlays: true,
  check(snapshot) {
    const written = routedServices(snapshot).filter(
      ({ lookup, endpoints }) => !lookup && endpoints.length > 0,
    );
    if (written.length === 0) return [];
    const settings = objectsOfKind(snapshot, 'ConfigMap').flatMap(({ resource }) => {
      const text = argoExclusions(resource);
      return text === undefined ? [] : [entriesIn(text)];
    });
    if (settings.length === 0) return [];
    const { deployers = [], before } = snapshot;
    const underArgo = new Set(
      deployers.flatMap(({ tool, unit }) => (tool === 'argocd' ? unit : [])),
    );
    return written.flatMap(({ service, endpoints, routes }): DraftFinding | [] => {
      const [subject] = endpoints;
      const isExcluded = endpoints.every(
        ({ resource, unit }) =>
          underArgo.has(unit) &&
          settings.every((entries) => entries.some((entry) => excludes(entry, resource))),
      );
      if (subject === undefined || !isExcluded) return [];
      const id = resourceId(subject.resource);
      const isNew =
        before &&
        !objectsOfKind(before, subject.resource.kind).some(
          (one) => resourceId(one.resource) === id,
        );
      return {
        subject,
        path: ['kind'],
        message: `Argo CD does not apply ${id}, the endpoints of ${resourceId(service.resource)}, because resource.exclusions in argocd-cm lists its kind`,
        cause: 'resource.exclusions',
        takesDown: routes,
        ...(!isNew && { isUnproven: true }),
      };
    });
  },
};
