import { groupBy } from '@ws-shared/collections';
import { firstFew } from '@ws-shared/problems';
import { unitName } from '@ws-shared/validate/answer';
import type { FormatContext } from '../formats/context.js';
import { excerptReader, type ExcerptReader } from '../formats/excerpts.js';
import { takesDown } from '../formats/summary.js';
import { markup, type Content, type Markup } from '../text/markup.js';
import type { PageFinding } from './finding-links.js';
import { icon } from './icons.js';
import type { Page } from './model.js';
import {
  breakable,
  environmentTag,
  filterable,
  LIST_COUNT,
  LIST_MORE,
  listEmpty,
  servicesOf,
  table,
} from './parts.js';

const LINES_AROUND = 2;
/** In the column of rules, for a part whose objects no rule saw. */
const EVERY_RULE = 'all';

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

const isOutage = ({ routes, routesUndeployed }: PageFinding): boolean =>
  !!routes && !routesUndeployed;

function findingItem(finding: PageFinding, isOpen: boolean, excerpt: ExcerptReader): Markup {
  const { id, severity, rule, message, fix, file, line, resource, overlays, routes = [] } = finding;
  const { environments, hosts, urls, services, isNew } = finding;
  const facets = filterable({
    environments: environments.length > 0 ? environments : undefined,
    hosts,
    services,
    words: [...overlays, ...routes, ...urls],
  });
  const age = isNew
    ? markup`<span class="tag new">new</span>`
    : markup`<span class="tag">there before</span>`;
  const [headline = '', ...rest] = message.trim().split('\n');
  return markup`<details id="${id}" class="finding ${severity}" ${isOpen && 'open'} data-item ${isOutage(finding) && 'data-kept'} ${facets}>
    <summary>${icon(severity, severity)}<span class="title"><b>${rule}</b>
    ${isNew !== undefined && age}${environments.map(environmentTag)}
    <code class="place">${breakable(file)}:${line}</code></span>
    <span class="message">${withCode(headline)}</span></summary>
    <div class="detail"><div>${source(finding, excerpt)}${
      rest.length > 0 && markup`<pre class="output">${rest.join('\n')}</pre>`
    }</div><dl><dt>Fix</dt><dd class="fix">${withCode(fix)}</dd>
    ${routes.length > 0 && markup`<dt>${takesDown(finding)}</dt><dd><code>${firstFew(routes, 20)}</code></dd>`}
    ${resource !== null && markup`<dt>Object</dt><dd><code>${breakable(resource)}</code></dd>`}
    ${overlays.length > 0 && markup`<dt>In</dt><dd><code>${firstFew(overlays, 5)}</code></dd>`}
    </dl></div></details>`;
}

export function findingsSection({ findings }: Page, context: FormatContext): Content {
  if (findings.length === 0) return null;
  const excerpt = excerptReader(context);
  const rank = (one: PageFinding): number =>
    (one.isNew === false ? 4 : 0) + (one.severity === 'error' ? 0 : 2) + (isOutage(one) ? 0 : 1);
  const deployed = findings
    .filter(({ undeployed }) => !undeployed)
    .sort((a, b) => rank(a) - rank(b));
  const undeployed = findings.filter(({ undeployed }) => undeployed);
  const first = markup`<div data-list="6"><h2>Findings ${LIST_COUNT}</h2><div class="card" data-body>
    ${deployed.map((one, index) => findingItem(one, index === 0, excerpt))}</div>${LIST_MORE}</div>`;
  const rest = markup`<div class="aside" data-list="0" data-noun="finding" data-body>
    <h3>In units that nothing here deploys ${LIST_COUNT}</h3>${LIST_MORE}
    <div class="card">${undeployed.map((one) => findingItem(one, false, excerpt))}</div></div>`;
  return markup`<section id="findings">${deployed.length > 0 && first}${undeployed.length > 0 && rest}
    ${listEmpty('finding')}</section>`;
}

/** What a green report does not vouch for: parts of units, then references that were not judged. */
export function uncheckedSection(page: Page): Content {
  const { report, outcome, routes, declared, environmentOf } = page;
  const parts = outcome.gaps.flatMap(({ unit, reason, place, parts = [], isChanged }) =>
    (place ? [{ ...place, reason }] : parts).map((part) => ({
      ...part,
      overlay: unit,
      unit,
      isChanged,
    })),
  );
  const entries = [
    ...parts
      .sort((a, b) => Number(b.isChanged ?? false) - Number(a.isChanged ?? false))
      .map((part) => ({ ...part, rule: EVERY_RULE, resource: null })),
    ...report.unchecked,
  ].map((one) => ({ ...one, name: unitName({ path: one.overlay ?? '', unit: one.unit }) }));
  const distinct = groupBy(entries, (one) => [one.rule, one.file, one.line, one.reason].join());
  if (distinct.size === 0) return null;
  const routesIn = groupBy(routes, ({ overlay, resource }) => `${overlay} ${resource}`);
  const declaredIn = groupBy(declared, ({ overlay }) => overlay);
  const rows = [...distinct.values()].map((group) => {
    const [{ rule, file, line, reason }] = group;
    const near = group.flatMap(({ name, resource }) => routesIn.get(`${name} ${resource}`) ?? []);
    const unseen = group.flatMap(({ name }) => (rule === EVERY_RULE && declaredIn.get(name)) || []);
    const environments = [...new Set(group.flatMap(({ name }) => environmentOf.get(name) ?? []))];
    const facets = filterable({
      environments: environments.length > 0 ? environments : undefined,
      hosts: [...new Set([...near, ...unseen].map(({ host }) => host))],
      services: servicesOf(near),
    });
    return markup`<tr data-item ${facets}><td class="rule">${rule}</td>
      <th scope="row"><code>${breakable(file)}:${line}</code></th><td>${withCode(reason)}</td></tr>`;
  });
  return markup`<section id="unchecked" data-list="5"><h2>Not checked ${LIST_COUNT}</h2>
    ${table('Not checked', ['Rule', 'Place', 'Reason'], rows)}${LIST_MORE}${listEmpty('entry')}</section>`;
}
