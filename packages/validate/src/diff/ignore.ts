import { isRecord } from '@ws-shared/manifests';
import { formatFieldPath } from '@ws-shared/problems';
import type { Config } from '@ws-shared/workspace/config';
import type { FieldChange, ResourceChange } from '../change/model.js';

type Entry = NonNullable<NonNullable<Config['diff']>['ignore']>[number];

/** `labels["helm.sh/chart"]` and `labels.helm.sh/chart` are the same field. */
function dotted(field: string): string {
  return field.replace(/\["((?:[^"\\]|\\.)*)"\]/g, '.$1').replace(/^\./, '');
}

/** Whether a text is the pattern, in which `*` stands for anything. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = position < 0 ? -1 : text.indexOf(piece, position);
    position = found < 0 ? -1 : found + piece.length;
  }
  return position >= 0 && text.slice(position).endsWith(last);
}

/** A pattern also takes the fields below the one that it names. */
function names(pattern: string, field: string): boolean {
  return ['', '.*', '[*'].some((below) => fits(dotted(pattern) + below, dotted(field)));
}

/** A map that is added or removed whole, without its ignored fields. Undefined if none is left. */
function pruned(value: unknown, field: string, isIgnored: (field: string) => boolean): unknown {
  if (isIgnored(field)) return undefined;
  if (!isRecord(value) || Object.keys(value).length === 0) return value;
  const kept = Object.entries(value).flatMap(([key, child]) => {
    const step = formatFieldPath([key]);
    const rest = pruned(child, field + (step.startsWith('[') ? step : `.${step}`), isIgnored);
    return rest === undefined ? [] : [[key, rest]];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The changes that `diff.ignore` leaves, and how many it hides. */
export function withoutIgnored(
  changes: readonly ResourceChange[],
  entries: readonly Entry[],
): { shown: ResourceChange[]; hidden: number } {
  const rules = entries.map((entry) => (typeof entry === 'string' ? { field: entry } : entry));
  let hidden = 0;
  const shown = changes.flatMap((change): ResourceChange | [] => {
    const own = rules.filter(
      (rule) => !('resource' in rule) || !rule.resource || fits(rule.resource, change.resource),
    );
    if (own.length === 0) return change;
    if (own.some(({ field }) => !field)) {
      hidden++;
      return [];
    }
    const isIgnored = (field: string): boolean =>
      own.some((rule) => names(rule.field ?? '', field));
    const fields = change.fields.flatMap(({ field, ...values }): FieldChange | [] => {
      const [before, after] = [values.before, values.after].map((value) =>
        pruned(value, field, isIgnored),
      );
      if (before === undefined && after === undefined) {
        hidden++;
        return [];
      }
      return {
        field,
        ...(before !== undefined && { before }),
        ...(after !== undefined && { after }),
      };
    });
    const isSame = change.change === 'changed' && fields.length === 0 && !change.movedFrom;
    return isSame ? [] : { ...change, fields };
  });
  return { shown, hidden };
}
