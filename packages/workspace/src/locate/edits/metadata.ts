import { entriesAt, textAt } from '@ws-shared/manifests';
import { edited, idOf, type Origin } from '../origin.js';
import { child, items, updated, withField, type Traced } from '../traced.js';

function withPairs(target: Traced, key: string, pairs: Traced): Traced {
  return entriesAt(pairs.value).reduce(
    (result, [name]) => withField(result, ['metadata', key, name], child(pairs, name)),
    target,
  );
}

function renamed(origin: Origin, kustomization: Traced): Traced {
  const affix = (key: string): string => textAt(kustomization.value, key) ?? '';
  const [prefix, suffix] = [affix('namePrefix'), affix('nameSuffix')];
  const { name } = idOf(origin.value);
  if (origin.standIn || name === undefined || prefix + suffix === '') return origin;
  const value = updated(origin.value, ['metadata', 'name'], () => prefix + name + suffix);
  return { value, locate: origin.locate };
}

/** A kustomization's namespace, name prefix and suffix, labels and annotations. */
export function applyMetadata(origin: Origin, kustomization: Traced): Origin {
  let result = renamed(origin, kustomization);
  const namespace = child(kustomization, 'namespace');
  if (namespace.value) result = withField(result, ['metadata', 'namespace'], namespace);
  const labels = items(kustomization, 'labels').map((entry) => child(entry, 'pairs'));
  for (const pairs of [...labels, child(kustomization, 'commonLabels')]) {
    result = withPairs(result, 'labels', pairs);
  }
  return edited(
    origin,
    withPairs(result, 'annotations', child(kustomization, 'commonAnnotations')),
  );
}
