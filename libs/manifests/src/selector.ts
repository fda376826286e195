import { entriesAt, field, listAt } from './fields.js';

/** Whether labels satisfy a Kubernetes label selector. An empty selector takes all. */
export function matchesSelector(selector: unknown, labels: Record<string, unknown>): boolean {
  const equalities = entriesAt(selector, 'matchLabels').map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...listAt(selector, 'matchExpressions')].every((requirement) => {
    const value = field(labels, String(field(requirement, 'key')));
    const operator = field(requirement, 'operator');
    if (operator === 'Exists') return value !== undefined;
    if (operator === 'DoesNotExist') return value === undefined;
    return (operator === 'In') === listAt(requirement, 'values').includes(value);
  });
}
