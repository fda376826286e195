// What a change does, in the order of the pull request's comment, and the findings that were accepted.
import { firstFew } from '@ws-shared/problems';
import type { Report } from '@ws-shared/validate';
import { plainDeletions, versionMove } from '../diff/effects.js';
import { notableDeletions, routeLines } from '../diff/wording.js';
import { acceptanceText, distinctAccepted, settingLines } from '../formats/accepted.js';
import type { FormatContext } from '../formats/context.js';
import { capitalised } from '../formats/not-checked.js';
import { markup, type Content, type Markup } from '../text/markup.js';
import { breakable, filterable, LIST_COUNT, LIST_MORE, listEmpty, table } from './parts.js';

function row(what: string, subject: string, details: string, hosts: string[] = []): Markup {
  return markup`<tr data-item ${filterable({ hosts })}><td class="rule">${what}</td>
    <th scope="row"><code>${breakable(subject)}</code></th><td>${details}</td></tr>`;
}

export function changeSection(report: Report, { diff }: FormatContext): Content {
  if (diff === undefined) return null;
  const rows = [
    ...settingLines(report).map((line) =>
      row('Settings', line, 'It changes the checks themselves.'),
    ),
    ...notableDeletions(diff).map(({ resource, reason, dataSurvives }) =>
      row(dataSurvives ? 'Deleted' : 'Deleted with its data', resource, reason),
    ),
    ...plainDeletions(diff).map(({ label, resources }) =>
      row('Deleted', firstFew(resources, 20), label),
    ),
    ...routeLines(diff.routes).map(({ heading, url, backend, place, details, causes }) =>
      row(
        heading,
        url,
        [`${backend} (${place})`, ...causes, ...details].join('; '),
        url.split('/').slice(2, 3),
      ),
    ),
    ...diff.versions.map((one) => row(capitalised(one.kind), one.name, versionMove(one))),
  ];
  if (rows.length === 0) {
    return markup`<section id="change"><h2>This change</h2>
      <p class="empty">It deletes nothing, and changes no route and no version, in what was checked.</p></section>`;
  }
  return markup`<section id="change" data-list="10"><h2>This change ${LIST_COUNT}</h2>
    ${table('This change', ['What', 'Subject', 'Details'], rows)}${LIST_MORE}${listEmpty('change')}</section>`;
}

export function acceptedSection(report: Report): Content {
  const rows = distinctAccepted(report).map((one) =>
    row(one.rule, `${one.file}:${one.line}`, `${one.message}. Accepted ${acceptanceText(one)}`),
  );
  if (rows.length === 0) return null;
  return markup`<section id="accepted" data-list="5"><h2>Accepted ${LIST_COUNT}</h2>
    ${table('Accepted', ['Rule', 'Place', 'Reason'], rows)}${LIST_MORE}${listEmpty('accepted finding')}</section>`;
}
