import { markup, type Content, type Markup } from '../text/markup.js';
import { firstFew } from '@ws-shared/problems';
import { excerptReader, type ExcerptReader } from '../formats/excerpts.js';
import { takesDown, unseenParts } from '../formats/summary.js';
import { icon } from './icons.js';
import type { Page, PageFinding } from './model.js';
import { filterable, LIST_COUNT, LIST_MORE, listEmpty } from './parts.js';

const LINES_AROUND = 2;
const OPEN_AT_FIRST = 2;

/** Messages put commands in backticks. */
function withCode(text: string): Content {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));
}

function source({ file, line }: PageFinding, excerpt: ExcerptReader): Content {
  const lines = excerpt(file, line, LINES_AROUND).map(({ number, text }) =>
    number === line
      ? markup`<mark data-line="${number}">${text}</mark>`
      : markup`<span data-line="${number}">${text}</span>`,
  );
  return lines.length > 0 && markup`<pre class="source"><code>${lines}</code></pre>`;
}

function findingItem(finding: PageFinding, isOpen: boolean, excerpt: ExcerptReader): Markup {
  const { id, severity, rule, message, fix, file, line, resource, overlays, routes = [] } = finding;
  const age = finding.isNew === undefined ? null : finding.isNew ? 'new' : 'there before';
  const note = finding.undeployed ? 'not deployed from here' : age;
  const words = [severity, rule, message, file, resource, note, ...overlays, ...routes];
  const [headline = '', ...rest] = message.trim().split('\n');
  return markup`<details id="${id}" class="finding ${severity}" ${isOpen && 'open'} data-item
    ${filterable(words, finding.environments)}>
    <summary>${icon(severity, severity)}<b>${rule}${note && markup` <span class="quiet">(${note})</span>`}</b><code class="place">${file}:${line}</code>
    <span class="message">${withCode(headline)}</span></summary>
    <div class="detail"><div>${source(finding, excerpt)}${
      rest.length > 0 && markup`<pre class="output">${rest.join('\n')}</pre>`
    }</div><dl><dt>Fix</dt><dd class="fix">${withCode(fix)}</dd>
    ${routes.length > 0 && markup`<dt>${takesDown(severity)}</dt><dd><code>${firstFew(routes, 20)}</code></dd>`}
    ${resource !== null && markup`<dt>Object</dt><dd><code>${resource}</code></dd>`}
    ${overlays.length > 0 && markup`<dt>In</dt><dd><code>${firstFew(overlays, 5)}</code></dd>`}
    </dl></div></details>`;
}

export function findingsSection({ findings }: Page, root: string): Content {
  if (findings.length === 0) return null;
  const excerpt = excerptReader(root);
  const items = findings.map((one, index) =>
    findingItem(one, index < OPEN_AT_FIRST && !one.undeployed, excerpt),
  );
  return markup`<section id="findings" data-list="6"><h2>Findings ${LIST_COUNT}</h2>
    <div class="card" data-body>${items}</div>${LIST_MORE}${listEmpty('finding')}</section>`;
}

/** What a green report does not vouch for: unseen parts, then references that were not judged. */
export function uncheckedSection({ report }: Page): Content {
  const entries = [
    ...unseenParts(report).map((part) => ({ ...part, rule: 'unseen' })),
    ...report.unchecked,
  ];
  const distinct = new Map(
    entries.map((one) => [[one.rule, one.file, one.line, one.reason].join(), one]),
  );
  if (distinct.size === 0) return null;
  const rows = [...distinct.values()].map(
    ({ rule, file, line, reason }) => markup`<tr data-item ${filterable([rule, file, reason], [])}>
      <th scope="row"><code>${file}:${line}</code></th><td>${rule}</td><td>${reason}</td></tr>`,
  );
  return markup`<section id="unchecked" data-list="5"><h2>Not checked ${LIST_COUNT}</h2>
    <div class="card scroll" tabindex="0" role="group" aria-label="Not checked" data-body><table>
    <thead><tr><th>Place</th><th>Rule</th><th>Reason</th></tr></thead>
    <tbody>${rows}</tbody></table></div>${LIST_MORE}${listEmpty('entry')}</section>`;
}
