import type { Resource } from '@ws-shared/manifests';
import { mapOf, mapsOf, textsOf, wordOf } from './fields.js';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** False only when it is certain. Of a Namespace that is defined elsewhere, only the name is known. */
export function mayMatchSelector(selector: unknown, name: string, namespace?: Resource): boolean {
  const labels = new Map(Object.entries(mapOf(namespace?.metadata?.labels))).set(NAME_LABEL, name);
  const { matchLabels, matchExpressions } = mapOf(selector);
  const equalities = Object.entries(mapOf(matchLabels)).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...mapsOf(matchExpressions)].every(({ key, operator, values }) => {
    if (namespace === undefined && key !== NAME_LABEL) return true;
    const value = labels.get(wordOf(key));
    if (operator === 'Exists') return value !== undefined;
    if (operator === 'DoesNotExist') return value === undefined;
    return (operator === 'In') === (value !== undefined && textsOf(values).includes(wordOf(value)));
  });
}
