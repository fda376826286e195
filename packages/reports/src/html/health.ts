import { groupBy, memoized } from '@ws-shared/collections';
import { counted } from '@ws-shared/problems';
import type { Outcome, OverlayResult } from '@ws-shared/validate';
import { counts, unitName } from '@ws-shared/validate/answer';
import { caveatText } from '../formats/not-checked.js';
import { markup, type Content, type Markup } from '../text/markup.js';
import {
  countSeverities,
  duration,
  findingsSummary,
  unitsSummary,
  verdictSummary,
} from '../formats/summary.js';
import type { PageFinding } from './finding-links.js';
import { icon, type IconName } from './icons.js';
import { EXPOSURE_ORDER, EXPOSURES, isOpen, isUndeployed, type Page } from './model.js';
import {
  badge,
  breakable,
  environmentTag,
  filterable,
  LIST_COUNT,
  LIST_MORE,
  listEmpty,
  servicesOf,
  table,
} from './parts.js';

/** What can be said of a unit, with the worst first. */
const STATES = {
  'has errors': 'error',
  'not checked': 'skipped',
  'not checked in full': 'skipped',
  checked: 'passed',
} as const;
type State = keyof typeof STATES;
const STATE_ORDER = Object.keys(STATES) as State[];

const unitsWithGaps = memoized(({ gaps }: Outcome) => new Set(gaps.map(({ unit }) => unit)));

function stateOf(unit: OverlayResult, outcome: Outcome): State {
  if (unit.status === 'failed') return 'has errors';
  if (!unit.built) return 'not checked';
  return unitsWithGaps(outcome).has(unitName(unit)) ? 'not checked in full' : 'checked';
}

function countNotInFull(units: readonly OverlayResult[], outcome: Outcome): number {
  return units.filter((unit) => stateOf(unit, outcome) !== 'checked').length;
}

/** Green vouches for every unit. */
function overallTone(
  findings: readonly PageFinding[],
  overlays: readonly OverlayResult[],
  outcome: Outcome,
): IconName {
  const { errors, warnings } = countSeverities(findings);
  if (errors + warnings > 0) return errors > 0 ? 'error' : 'warning';
  return overlays.length > 0 && countNotInFull(overlays, outcome) === 0 ? 'passed' : 'skipped';
}

/** It leaves out the findings of units that nothing deploys, unless they count. */
export function headline({ report, findings, outcome, gate }: Page): string {
  const shown = findings.filter((finding) => !finding.undeployed || counts(finding, gate));
  const isScoped = outcome.verdict === 'pass' && shown.length === 0 && findings.length > 0;
  return verdictSummary(shown, report, outcome, gate) + (isScoped ? ' in what is deployed' : '');
}

function verdictTone({ outcome, findings }: Page): IconName {
  if (outcome.exitCode === 1) return 'error';
  if (outcome.verdict === 'incomplete') return 'skipped';
  return findings.some(({ undeployed }) => !undeployed) ? 'warning' : 'passed';
}

export function verdict(page: Page): Markup {
  const { report, outcome, findings } = page;
  const others = findings.filter(({ undeployed }) => undeployed);
  const tone = verdictTone(page);
  const [caveat, ...more] = [
    ...page.caveats.map(caveatText),
    ...(others.length > 0 ? [`Not deployed: ${findingsSummary(others)}`] : []),
  ];
  const hosts = page.hosts.filter(([{ environment }]) => !isUndeployed(environment));
  const exposed = hosts.filter(([{ exposure }]) => exposure === 'public').length;
  const open = hosts.filter((routes) => routes.some(isOpen)).length;
  const rest = markup`<details><summary>${counted(more.length, 'more note')}</summary>
    ${more.map((text) => markup`<p class="caveats">${text}</p>`)}</details>`;
  return markup`<div class="verdict ${tone}">${icon(tone)}
    <div><h1>${headline(page)}</h1><p>${unitsSummary(report, outcome)}</p>
    ${caveat && markup`<p class="caveats">${caveat}</p>`}${more.length > 0 && rest}
    <p class="filtered" role="status" hidden></p></div><div class="reach">
    ${exposed > 0 && markup`<a href="#exposure=public">${badge('public', counted(exposed, 'public host'))}</a>`}
    ${open > 0 && markup`<a href="#access=open">${badge('unlocked', `${counted(open, 'host')} with no known authentication`)}</a>`}
    </div></div>`;
}

function meter(noun: string, shares: { tone: string; label: string; count: number }[]): Markup {
  const present = shares.filter(({ count }) => count > 0);
  const total = present.reduce((sum, { count }) => sum + count, 0);
  return markup`<div class="meter"><b>${counted(total, noun)}</b>
    <span class="legend">${present.map(
      ({ tone, label, count }) => markup`<span class="${tone}">${count} ${label}</span> `,
    )}</span>
    <span class="bar">${present.map(
      ({ tone, count }) => markup`<i class="${tone}" style="flex-grow:${count}"></i>`,
    )}</span></div>`;
}

function environmentCard(page: Page, name: string): Markup {
  const { report, outcome, environmentOf } = page;
  const overlays = report.overlays.filter((one) => environmentOf.get(unitName(one)) === name);
  const findings = page.findings.filter(({ environments }) => environments.includes(name));
  const routes = page.routes.filter(({ environment }) => environment === name);
  const tone = overallTone(findings, overlays, outcome);
  const states: Partial<Record<IconName, string>> = {
    passed: 'Healthy',
    skipped: overlays.some(({ built }) => built)
      ? `${countNotInFull(overlays, outcome)} of ${overlays.length} not checked in full`
      : 'Not checked',
  };
  const byStatus = STATE_ORDER.map((state) => ({
    tone: STATES[state],
    label: state === 'has errors' ? 'with errors' : state,
    count: overlays.filter((unit) => stateOf(unit, outcome) === state).length,
  }));
  const byExposure = EXPOSURE_ORDER.map((exposure) => ({
    tone: exposure,
    label: EXPOSURES[exposure].label.toLowerCase(),
    count: routes.filter((route) => route.exposure === exposure).length,
  }));
  return markup`<li class="card environment"><header>
    <h3><button type="button" aria-pressed="false" data-pick="environment" value="${name}">${name}</button></h3>
    ${badge(tone, states[tone] ?? findingsSummary(findings))}</header>
    ${meter('unit', byStatus)}${meter('route', byExposure)}</li>`;
}

/** What is not deployed gets no card, since it has no health. The filter still lists it. */
export function environmentsSection(page: Page): Content {
  const deployed = page.environments.filter((name) => !isUndeployed(name));
  if (deployed.length === 0) return null;
  return markup`<section id="environments"><h2>Environments</h2>
    <ul class="environments">${deployed.map((name) => environmentCard(page, name))}</ul></section>`;
}

export function overlaysSection({
  report,
  outcome,
  routes,
  declared,
  environmentOf,
}: Page): Content {
  const ordered = STATE_ORDER.flatMap((state) =>
    report.overlays.filter((unit) => stateOf(unit, outcome) === state),
  ).sort((a, b) => Number(a.undeployed ?? false) - Number(b.undeployed ?? false));
  const routesIn = groupBy(routes, ({ overlay }) => overlay);
  const hostsIn = groupBy([...routes, ...declared], ({ overlay }) => overlay);
  const rows = ordered.map((overlay) => {
    const { path, cached, durationMs, reason, deployedBy } = overlay;
    const state = stateOf(overlay, outcome);
    const name = unitName(overlay);
    const environment = environmentOf.get(name) ?? '';
    const facets = filterable({
      environments: [environment],
      hosts: [...new Set(hostsIn.get(name)?.map(({ host }) => host))],
      services: servicesOf(routesIn.get(name) ?? []),
      words: [name],
    });
    return markup`<tr data-item ${facets}><td>${badge(STATES[state], state)}</td>
      <th scope="row"><code>${breakable(path)}</code>
      ${deployedBy && markup`<small>${breakable(deployedBy)}</small>`}</th>
      <td>${environmentTag(environment)}</td>
      <td class="quiet">${reason ?? (cached ? 'cached' : duration(durationMs))}</td></tr>`;
  });
  return markup`<section id="overlays" data-list="10"><h2>Units ${LIST_COUNT}</h2>
    ${table('Units', ['Status', 'Unit', 'Environment', 'Build'], rows)}
    ${LIST_MORE}${listEmpty('unit')}</section>`;
}
