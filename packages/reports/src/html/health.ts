import { groupBy } from '@ws-shared/collections';
import { counted } from '@ws-shared/problems';
import type { OverlayResult, Report } from '@ws-shared/validate';
import { counts, unitName } from '@ws-shared/validate/answer';
import { caveatText, referencesSummary } from '../formats/not-checked.js';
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
import { EXPOSURE_ORDER, EXPOSURES, isUndeployed, type Page } from './model.js';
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

const STATUS_TONES = { failed: 'error', skipped: 'skipped', passed: 'passed' } as const;
const STATUS_LABELS = { failed: 'has errors', skipped: 'not checked', passed: 'checked' } as const;
const STATUSES = ['failed', 'skipped', 'passed'] as const;

/** How many of the units were not checked in full. */
function countUnseen(overlays: readonly OverlayResult[], { unseen }: Report): number {
  const partial = new Set(unseen.map(({ overlay, unit }) => unit ?? overlay));
  return overlays.filter((one) => !one.built || partial.has(unitName(one))).length;
}

/** Green vouches for every unit. */
function overallTone(
  findings: readonly PageFinding[],
  overlays: readonly OverlayResult[],
  report: Report,
): IconName {
  const { errors, warnings } = countSeverities(findings);
  if (errors + warnings > 0) return errors > 0 ? 'error' : 'warning';
  return overlays.length > 0 && countUnseen(overlays, report) === 0 ? 'passed' : 'skipped';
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
  const { report, outcome, findings, routes } = page;
  const others = findings.filter(({ undeployed }) => undeployed);
  const tone = verdictTone(page);
  const caveats = [
    ...page.caveats.map(caveatText),
    ...(others.length > 0 ? [`Not deployed: ${findingsSummary(others)}`] : []),
  ];
  const exposed = routes.filter(
    (one) => one.exposure === 'public' && !isUndeployed(one.environment),
  );
  const hosts = new Set(exposed.map(({ host }) => host));
  const reach = badge('public', `${counted(hosts.size, 'public host')}`);
  return markup`<div class="verdict ${tone}">${icon(tone)}
    <div><h1>${headline(page)}</h1><p>${unitsSummary(report, outcome)}</p>
    ${caveats.map((caveat) => markup`<p class="caveats">${caveat}</p>`)}
    <p class="filtered" role="status" hidden></p></div>
    ${hosts.size > 0 && markup`<a href="#map">${reach}</a>`}</div>`;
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
  const { report, environmentOf } = page;
  const overlays = report.overlays.filter((one) => environmentOf.get(unitName(one)) === name);
  const findings = page.findings.filter(({ environments }) => environments.includes(name));
  const routes = page.routes.filter(({ environment }) => environment === name);
  const tone = overallTone(findings, overlays, report);
  const states: Partial<Record<IconName, string>> = {
    passed: 'Healthy',
    skipped: overlays.some(({ built }) => built)
      ? `${countUnseen(overlays, report)} of ${overlays.length} not checked in full`
      : 'Not checked',
  };
  const having = (status: string): OverlayResult[] =>
    overlays.filter((one) => one.status === status);
  const partial = countUnseen(having('passed'), report);
  const byStatus = [
    { tone: 'error', label: 'with errors', count: having('failed').length },
    { tone: 'skipped', label: 'not checked', count: having('skipped').length },
    { tone: 'skipped', label: 'not checked in full', count: partial },
    { tone: 'passed', label: 'checked', count: having('passed').length - partial },
  ];
  const byExposure = EXPOSURE_ORDER.map((exposure) => ({
    tone: exposure,
    label: EXPOSURES[exposure].label.toLowerCase(),
    count: routes.filter((route) => route.exposure === exposure).length,
  }));
  return markup`<li class="card environment${isUndeployed(name) && ' undeployed'}"><header>
    <h3><button type="button" aria-pressed="false" data-pick="environment" value="${name}">${name}</button></h3>
    ${badge(tone, states[tone] ?? findingsSummary(findings))}</header>
    ${meter('unit', byStatus)}${meter('route', byExposure)}</li>`;
}

export function environmentCards(page: Page): Markup {
  return markup`<section aria-label="Health by environment"><h2 class="unseen">Environments</h2>
    <ul class="environments">${page.environments.map((name) => environmentCard(page, name))}</ul>
    </section>`;
}

export function overlaysSection({ report, routes, declared, environmentOf }: Page): Content {
  const ordered = STATUSES.flatMap((status) =>
    report.overlays.filter((overlay) => overlay.status === status),
  ).sort((a, b) => Number(a.undeployed ?? false) - Number(b.undeployed ?? false));
  const routesIn = groupBy(routes, ({ overlay }) => overlay);
  const hostsIn = groupBy([...routes, ...declared], ({ overlay }) => overlay);
  const rows = ordered.map((overlay) => {
    const { path, status, cached, durationMs, reason, deployedBy } = overlay;
    const name = unitName(overlay);
    const environment = environmentOf.get(name) ?? '';
    const facets = filterable({
      environments: [environment],
      hosts: [...new Set(hostsIn.get(name)?.map(({ host }) => host))],
      services: servicesOf(routesIn.get(name) ?? []),
      words: [name],
    });
    return markup`<tr data-item ${facets}><td>${badge(STATUS_TONES[status], STATUS_LABELS[status])}</td>
      <th scope="row"><code>${breakable(path)}</code>
      ${deployedBy && markup`<small>${breakable(deployedBy)}</small>`}</th>
      <td>${environmentTag(environment)}</td>
      <td class="quiet">${reason ?? (cached ? 'cached' : duration(durationMs))}</td></tr>`;
  });
  const notChecked = referencesSummary(report);
  return markup`<section id="overlays" data-list="10"><h2>Units ${LIST_COUNT}</h2>
    ${table('Units', ['Status', 'Unit', 'Environment', 'Build'], rows)}
    ${LIST_MORE}${listEmpty('unit')}${notChecked && markup`<p class="note">${notChecked}</p>`}</section>`;
}
