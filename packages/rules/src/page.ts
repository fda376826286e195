import { IGNORE_ANNOTATION } from '@ws-shared/routing';
import type { RuleDescription } from './finding.js';
import { ALL_RULES, RULES } from './registry.js';

/** Summaries and remedies are also shown in terminals, so only their backticks are Markdown. */
export function asMarkdown(text: string): string {
  return text.replace(/`[^`]*`|[<*_|]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function settings(rule: RuleDescription): string {
  const accept = '[accept a finding](../accepting.md)';
  if (!ALL_RULES.includes(rule))
    return `It fails a run with \`--fail-on ${rule.id}\`. You can ${accept}.`;
  const annotation = RULES.some(({ id }) => id === rule.id)
    ? `, also with the annotation \`${IGNORE_ANNOTATION}: ${rule.id}\``
    : '';
  const severity = rule.severity === 'error' ? 'an error' : 'a warning';
  return `It is ${severity} by default. You can [change that](README.md#changing-a-severity), or ${accept}${annotation}.`;
}

/** A rule's page in Markdown, for the manual and for `explain`. */
export function rulePage(rule: RuleDescription, escape = asMarkdown): string {
  return [
    `# ${rule.id}`,
    escape(rule.summary),
    rule.explanation,
    '## Remedy',
    escape(rule.remedy),
    '## Settings',
    settings(rule),
  ].join('\n\n');
}
