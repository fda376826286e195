// What keeps findings from counting, in the words that every format uses.
import { CONFIG_FILE } from '@ws-shared/layout';
import type { AcceptedFinding, Report } from '@ws-shared/validate';

const SOURCES = { settings: CONFIG_FILE, trailer: 'a commit', annotation: 'an annotation' };

/** The accepted findings without repeats, with those that the change brings first. */
export function distinctAccepted({ accepted }: Pick<Report, 'accepted'>): AcceptedFinding[] {
  const ordered = accepted.toSorted((a, b) => Number(a.isNew ?? false) - Number(b.isNew ?? false));
  const distinct = new Map(ordered.map((one) => [acceptedText(one) + one.message, one]));
  return [...distinct.values()].sort((a, b) => Number(b.isNew ?? false) - Number(a.isNew ?? false));
}

/** For example `by ws-shared.yaml until 2027-03-31: it is being retired`. */
export function acceptanceText({
  acceptedBy,
  until,
  reason,
}: Pick<AcceptedFinding, 'acceptedBy' | 'until' | 'reason'>): string {
  return `by ${SOURCES[acceptedBy]}${until ? ` until ${until}` : ''}: ${reason}`;
}

export function acceptedText(finding: AcceptedFinding): string {
  const { file, line, rule, resource } = finding;
  return `${file}:${line}: ${rule}${resource ? ` of ${resource}` : ''}, ${acceptanceText(finding)}`;
}

function valueText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  const fields = Object.entries(value).map(([key, child]) => `${key}: ${valueText(child)}`);
  return `{ ${fields.join(', ')} }`;
}

/** A line for each of the checks' settings that the change edits. */
export function settingLines({ changedSettings = [] }: Report): string[] {
  return changedSettings.map(({ field, before, after }) => {
    if (before === undefined) return `${field}: ${valueText(after)} is added`;
    if (after === undefined) return `${field}: ${valueText(before)} is removed`;
    return `${field}: ${valueText(before)} → ${valueText(after)}`;
  });
}
