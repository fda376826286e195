import { field, textAt } from '@ws-shared/manifests';
import { idOf, type Origin } from '../origin.js';

function fits(pattern: string | undefined, text = ''): boolean {
  if (pattern === undefined || pattern === text) return true;
  try {
    return new RegExp(`^(?:${pattern})$`).test(text);
  } catch {
    // Go has syntax that JavaScript lacks.
    return false;
  }
}

function meets(requirement: string, labels: unknown): boolean {
  const [, negated, key = '', operator, operand = ''] =
    /^\s*(!?)\s*([^\s=!]+)\s*(!=|==?|in\b|notin\b)?(.*)$/.exec(requirement) ?? [];
  const value = field(labels, key);
  if (operator === undefined) return (value === undefined) === (negated === '!');
  const listed = operand.split(/[\s(),]+/).includes(String(value));
  return operator === '!=' || operator === 'notin' ? !listed : listed;
}

function meetsAll(selector: string | undefined, labels: unknown): boolean {
  const requirements = selector?.match(/(?:[^,(]|\([^)]*\))+/g) ?? [];
  return requirements.every((requirement) => meets(requirement, labels));
}

/** Whether a patch's `target`, or a replacement's `select`, takes in the resource. */
export function selects(selector: unknown, { value, formerIds }: Origin): boolean {
  const [version, group] = (textAt(value, 'apiVersion') ?? '').split('/').reverse();
  const ids = [idOf(value), ...formerIds];
  return (
    fits(textAt(selector, 'kind'), textAt(value, 'kind')) &&
    fits(textAt(selector, 'group'), group) &&
    fits(textAt(selector, 'version'), version) &&
    ids.some(({ name }) => fits(textAt(selector, 'name'), name)) &&
    ids.some(({ namespace }) => fits(textAt(selector, 'namespace'), namespace ?? 'default')) &&
    meetsAll(textAt(selector, 'labelSelector'), field(value, 'metadata', 'labels')) &&
    meetsAll(textAt(selector, 'annotationSelector'), field(value, 'metadata', 'annotations'))
  );
}
