import { counted } from '@ws-shared/problems';
import { markup, type Content, type Markup } from '../text/markup.js';
import {
  countSeverities,
  duration,
  findingsSummary,
  notCheckedSummary,
  overlayName,
  overlaysSummary,
  verdictSummary,
} from '../formats/summary.js';
import { icon, type IconName } from './icons.js';
import { EXPOSURE_ORDER, EXPOSURES, NO_ENVIRONMENT, type Page, type PageFinding } from './model.js';
import { badge, filterable, LIST_COUNT, LIST_MORE, listEmpty } from './parts.js';

const STATUS_TONES = { failed: 'error', skipped: 'skipped', passed: 'passed' } as const;
const STATUSES = ['failed', 'skipped', 'passed'] as const;

function overallTone(findings: readonly PageFinding[], anyBuilt: boolean): IconName {
  const { errors, warnings } = countSeverities(findings);
  if (errors > 0) return 'error';
  return warnings > 0 ? 'warning' : anyBuilt ? 'passed' : 'skipped';
}

export function verdict({ report, findings, routes }: Page): Markup {
  const tone = overallTone(
    findings,
    report.overlays.some(({ built }) => built),
  );
  const hosts = new Set(routes.filter((one) => one.exposure === 'public').map(({ host }) => host));
  const reach = badge('public', `${counted(hosts.size, 'public host')}`);
  return markup`<div class="verdict ${tone}">${icon(tone)}
    <div><h1>${verdictSummary(findings, report)}</h1><p>${overlaysSummary(report)}</p></div>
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
  const overlays = page.report.overlays.filter(
    ({ environment }) => (environment ?? NO_ENVIRONMENT) === name,
  );
  const findings = page.findings.filter(({ environments }) => environments.includes(name));
  const routes = page.routes.filter(({ environment }) => environment === name);
  const tone = overallTone(
    findings,
    overlays.some(({ built }) => built),
  );
  const states: Partial<Record<IconName, string>> = { passed: 'Healthy', skipped: 'Not checked' };
  const byStatus = STATUSES.map((status) => ({
    tone: STATUS_TONES[status],
    label: status,
    count: overlays.filter((overlay) => overlay.status === status).length,
  }));
  const byExposure = EXPOSURE_ORDER.map((exposure) => ({
    tone: exposure,
    label: EXPOSURES[exposure].label.toLowerCase(),
    count: routes.filter((route) => route.exposure === exposure).length,
  }));
  return markup`<li class="card environment"><header>
    <h3><button type="button" aria-pressed="false" data-environment="${name}">${name}</button></h3>
    ${badge(tone, states[tone] ?? findingsSummary(findings))}</header>
    ${meter('overlay', byStatus)}${meter('route', byExposure)}</li>`;
}

export function environmentCards(page: Page): Markup {
  return markup`<section aria-label="Health by environment"><h2 class="unseen">Environments</h2>
    <ul class="environments">${page.environments.map((name) => environmentCard(page, name))}</ul>
    </section>`;
}

export function overlaysSection({ report }: Page): Content {
  const ordered = STATUSES.flatMap((status) =>
    report.overlays.filter((overlay) => overlay.status === status),
  );
  const rows = ordered.map((overlay) => {
    const { path, status, environment, cached, durationMs, reason } = overlay;
    const deployer = overlay.undeployed ? 'not deployed from here' : overlay.deployedBy;
    const name = environment ?? NO_ENVIRONMENT;
    return markup`<tr data-item ${filterable([overlayName(overlay), status, deployer], [name])}>
      <td>${badge(STATUS_TONES[status], status)}</td><th scope="row"><code>${path}</code>
      ${deployer && markup`<small>${deployer}</small>`}</th>
      <td>${name}</td><td class="quiet">${reason ?? (cached ? 'cached' : duration(durationMs))}</td></tr>`;
  });
  const notChecked = notCheckedSummary(report);
  return markup`<section id="overlays" data-list="10"><h2>Overlays ${LIST_COUNT}</h2>
    <div class="card scroll" tabindex="0" role="group" aria-label="Overlays" data-body><table>
    <thead><tr><th>Status</th><th>Overlay</th><th>Environment</th><th>Build</th></tr></thead>
    <tbody>${rows}</tbody></table></div>${LIST_MORE}${listEmpty('overlay')}
    ${notChecked && markup`<p class="note">${notChecked}</p>`}</section>`;
}
