import { textAt, type Resource } from '@ws-shared/manifests';

/** Lists, with commas between them, the rules that do not report this object. */
export const IGNORE_ANNOTATION = 'ws-shared/ignore';

/** A comma also stands in reasons, so it starts an item only before a word that is spelt like a rule. */
const NEXT_ITEM = /[,\n]\s*(?=[a-z\d]+(?:-[a-z\d]+)+(?:$|[\s,:#(;]))/;

/** Each rule that an object's annotation names, with the reason that follows it or the list. */
export function ignoredRules(resource: Resource): Map<string, string | undefined> {
  const text = textAt(resource, 'metadata', 'annotations', IGNORE_ANNOTATION);
  const rules = new Map<string, string | undefined>();
  let reason: string | undefined;
  for (const item of text?.split(NEXT_ITEM).reverse() ?? []) {
    const [, rule, rest = ''] = /^\s*([\w-]+)[\s,:#;—–-]*(.*)$/s.exec(item) ?? [];
    reason = rest.trim().replace(/^\((.*)\)$/s, '$1') || reason;
    if (rule !== undefined) rules.set(rule, reason);
  }
  return rules;
}
