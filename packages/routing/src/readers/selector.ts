import type { Resource } from '@ws-shared/manifests';
import { mapOf, mapsOf, textsOf, wordOf } from './fields.js';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/**
 * Whether a selector may match a namespace. It is false only when that is certain, since we know
 * only the name of a Namespace that is defined elsewhere.
 */
export function mayMatchSelector(selector: unknown, name: string, namespace?: Resource): boolean {
  const labels = new Map(Object.entries(mapOf(namespace?.metadata?.labels))).set(NAME_LABEL, name);
  return selects(selector, labels, (key) => namespace !== undefined || key === NAME_LABEL);
}

export function matchesSelector(selector: unknown, { metadata }: Resource): boolean {
  return selects(selector, new Map(Object.entries(mapOf(metadata?.labels))), () => true);
}

function selects(
  selector: unknown,
  labels: Map<string, unknown>,
  isKnown: (key: unknown) => boolean,
): boolean {
  const { matchLabels, matchExpressions } = mapOf(selector);
  const equalities = Object.entries(mapOf(matchLabels)).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...mapsOf(matchExpressions)].every(({ key, operator, values }) => {
    if (!isKnown(key)) return true;
    const value = labels.get(wordOf(key));
    if (operator === 'Exists') return value !== undefined;
    if (operator === 'DoesNotExist') return value === undefined;
    return (operator === 'In') === (value !== undefined && textsOf(values).includes(wordOf(value)));
  });
}

const REQUIREMENT = /^(!?)\s*([^\s!=]+)\s*(?:(==?|!=|in\b|notin\b)\s*\(?([^)]*)\)?)?$/;

/**
 * Matches an object's labels against a selector as a command line has it, such as `tier=edge,team
 * in (a,b),!legacy`.
 */
export function matchesSelectorText(selector: string, { metadata }: Resource): boolean {
  const labels = new Map(Object.entries(mapOf(metadata?.labels)));
  return selector.split(/,(?![^(]*\))/).every((requirement) => {
    const [, not, key, operator, values = ''] = REQUIREMENT.exec(requirement.trim()) ?? [];
    if (key === undefined) return true;
    if (operator === undefined) return labels.has(key) === (not === '');
    const isListed = values.split(',').some((value) => value.trim() === labels.get(key));
    return isListed !== (operator === '!=' || operator === 'notin');
  });
}
