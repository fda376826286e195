import { textAt } from '@ws-shared/manifests';
import { edited, type Origin } from '../origin.js';
import { items, pinnedTo, withField, type Traced } from '../traced.js';
import { selects } from './selectors.js';

function withLiteral(configMap: Traced, literal: Traced): Traced {
  const [key = '', ...value] = String(literal.value).split('=');
  return withField(configMap, ['data', key], pinnedTo(literal, value.join('=')));
}

/** Follows an item of `configMapGenerator`, because replacements copy from its literals. */
export function applyConfigMapGenerator(origins: Origin[], generator: Traced): Origin[] {
  const name = textAt(generator.value, 'name');
  const fill = (origin: Origin): Origin =>
    edited(origin, items(generator, 'literals').reduce(withLiteral, origin));
  const isEarlier = (origin: Origin): boolean => selects({ kind: 'ConfigMap', name }, origin);
  if (origins.some(isEarlier)) {
    return origins.map((origin) => (isEarlier(origin) ? fill(origin) : origin));
  }
  const metadata = { name, namespace: textAt(generator.value, 'namespace') };
  const empty = pinnedTo(generator, { apiVersion: 'v1', kind: 'ConfigMap', metadata });
  return [...origins, fill({ ...empty, formerIds: [] })];
}
