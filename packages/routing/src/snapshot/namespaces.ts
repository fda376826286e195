import { scopeFinder } from '../kinds.js';
import type { Deployed } from './deployed.js';

/** The cluster-wide kinds of other projects nearly all start with this word, and few others do. */
const LOOKS_CLUSTER_WIDE = /^Cluster[A-Z]/;

/**
 * Gives objects their namespaces as a deployer does: a cluster-wide object has none, and any other
 * gets its unit's unless it names one. The CRDs among the objects decide the scope of their kinds.
 *
 * `destinations` has the namespace, if any, of each unit that has a deployer. The objects of other
 * units stay as they are. A unit's result may be given again with the rest of its cluster, whose
 * CRDs then correct what was guessed. An object that needs no change keeps its identity.
 */
export function withNamespaces(
  objects: readonly Deployed[],
  destinations: ReadonlyMap<string, string | undefined>,
): Deployed[] {
  const scopeOf = scopeFinder(objects.map(({ resource }) => resource));
  return objects.map((object) => {
    const { resource, unit, guessedScope } = object;
    if (!destinations.has(unit)) return object;
    const scope = scopeOf(resource);
    const isGuess = scope === undefined && LOOKS_CLUSTER_WIDE.test(resource.kind);
    const own = resource.metadata?.namespace;
    const written = guessedScope?.writtenNamespace ?? own;
    const namespace =
      isGuess || scope === 'Cluster' ? undefined : written || destinations.get(unit) || written;
    if (namespace === own && isGuess === (guessedScope !== undefined)) return object;

    const metadata = { ...resource.metadata, namespace };
    if (namespace === undefined) delete metadata.namespace;
    return {
      ...object,
      resource: namespace === own ? resource : { ...resource, metadata },
      guessedScope: isGuess ? { writtenNamespace: written } : undefined,
    };
  });
}
