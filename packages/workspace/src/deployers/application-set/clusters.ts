import { entriesAt, field, listAt, matchesSelector, type Resource } from '@ws-shared/manifests';
import { readData } from '../data.js';
import {
  flatten,
  normalizeName,
  UnknownResult,
  type Expansion,
  type Parameters,
} from './expansion.js';

const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };

function isClusterSecret({ metadata }: Resource): boolean {
  return metadata?.labels?.['argocd.argoproj.io/secret-type'] === 'cluster';
}

function secretParameters(secret: Resource, isGoTemplate: boolean): Parameters {
  const { name = '', server = '', project = '' } = readData(secret);
  if (name === null || server === null || project === null) {
    throw new UnknownResult(`the cluster Secret ${secret.metadata?.name} is encrypted`);
  }
  const { labels, annotations } = secret.metadata ?? {};
  const metadata = { ...(labels && { labels }), ...(annotations && { annotations }) };
  const parameters = { name, nameNormalized: normalizeName(name), server, project, metadata };
  return isGoTemplate ? parameters : flatten(parameters);
}

/** The clusters whose Secrets the repository holds, and Argo CD's own, which needs none. */
export async function clusterParameters(
  spec: unknown,
  { context, isGoTemplate }: Expansion,
): Promise<Parameters[]> {
  const selector = field(spec, 'selector');
  const isSelective =
    entriesAt(selector, 'matchLabels').length + listAt(selector, 'matchExpressions').length > 0;
  const secrets = context.list('Secret').filter(({ resource }) => isClusterSecret(resource));
  if (isSelective && secrets.length === 0) {
    throw new UnknownResult('it selects clusters by labels, and no cluster Secret is here');
  }
  const selected = secrets.filter(({ resource }) =>
    matchesSelector(selector, resource.metadata?.labels ?? {}),
  );
  const wholes = await Promise.all(selected.map((secret) => context.whole(secret)));
  const clusters = wholes.map((secret) => secretParameters(secret, isGoTemplate));
  if (isSelective || clusters.some(({ server }) => server === IN_CLUSTER.server)) return clusters;
  return [...clusters, { ...IN_CLUSTER, nameNormalized: IN_CLUSTER.name, project: '' }];
}
