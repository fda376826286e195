import type { Exposure } from '@ws-shared/routing';
import { groupBy } from '@ws-shared/collections';
import { markup, type Content, type Markup } from '../text/markup.js';
import { icon } from './icons.js';
import {
  EXPOSURE_ORDER,
  EXPOSURES,
  NO_ENVIRONMENT,
  type Page,
  type PageRoute,
  type Routes,
} from './model.js';
import { filterableRoutes, findingLink, LIST_COUNT, LIST_MORE, listEmpty } from './parts.js';

/** How many hosts the zones show between them until more are asked for. */
const HOSTS_AT_FIRST = 18;

/** A node sits level with the middle of its rows, but near the top of a long run of them. */
function middleRow(rows: number): number {
  return Math.min((rows - 1) / 2, 3);
}

/** Curves from one row to another. The drawing is one unit wide and a unit high for each row. */
function wires(rows: number, ends: readonly (readonly [from: number, to: number])[]): Markup {
  const curves = ends.map(([from, to]) => `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`).join('');
  return markup`<svg class="wires" viewBox="0 -.5 1 ${rows}" preserveAspectRatio="none"
    aria-hidden="true"><path d="${curves}"/></svg>`;
}

function pathNode(route: PageRoute): Markup {
  const { match, middlewares, fault } = route;
  const names = middlewares.map((reference) => reference.replace(/@kubernetescrd$/, ''));
  const notes = [fault !== null && 'not served', ...names].filter(Boolean).join(' · ');
  const hint = [match, fault, ...middlewares].filter(Boolean).join('\n');
  return markup`<li class="row" ${filterableRoutes(route)}>
    <span class="node path${fault !== null && ' broken'}" title="${hint}">
    <code>${match.replace(/^(?:Prefix|ImplementationSpecific) /, '')}</code>
    ${notes && markup`<small>${notes}</small>`}${findingLink(route)}</span></li>`;
}

function serviceKey({ environment, backend }: PageRoute): string {
  return `${environment}\n${backend}`;
}

function branch(routes: Routes, publicServices: ReadonlySet<string>): Markup {
  const [{ backend, exposure }] = routes;
  const at = middleRow(routes.length);
  const alsoPublic = exposure !== 'public' && publicServices.has(serviceKey(routes[0]));
  const ends = routes.map((_, row) => [row, at] as const);
  return markup`<div class="branch" style="--rows:${routes.length};--at:${at}">
    <ul>${routes.map(pathNode)}</ul>${wires(routes.length, ends)}
    <div class="row end"><button class="node service" type="button" data-find="${backend}"
    title="${backend}">${icon('service')}<span>${backend}</span>
    ${alsoPublic && markup`<small class="public">${icon('public')}also public</small>`}
    </button></div></div>`;
}

function hostTree(routes: Routes, page: Page, publicServices: ReadonlySet<string>): Markup {
  const [{ host, environment }] = routes;
  const at = middleRow(routes.length);
  const branches = [...groupBy(routes, ({ backend }) => backend).values()];
  const isTagged = page.environments.length > 1 && environment !== NO_ENVIRONMENT;
  const isSecure = routes.every(({ url }) => url.startsWith('https:'));
  const ends = routes.map((_, row) => [at, row] as const);
  return markup`<li class="tree" data-item style="--rows:${routes.length};--at:${at}">
    <div class="row end"><button class="node host" type="button" data-find="//${host}/"
    title="${host}">${isSecure ? icon('lock', 'HTTPS') : markup`<small class="plain">http</small>`}
    <span>${host === '*' ? 'any host' : host}</span>
    ${isTagged && markup`<small>${environment}</small>`}</button></div>
    ${wires(routes.length, ends)}<div>${branches.map((one) => branch(one, publicServices))}</div></li>`;
}

function zone(exposure: Exposure, trees: Markup[], limit: number): Markup {
  const { label, meaning } = EXPOSURES[exposure];
  return markup`<section class="zone ${exposure}" data-list="${limit}"
    data-noun="host" data-body><header><span class="origin">${icon(exposure)}</span>
    <h3>${label} ${LIST_COUNT}</h3><p>${meaning}</p></header>
    <ul>${trees}</ul>${LIST_MORE}</section>`;
}

/** With fewer hosts, the trees alone give an overview. */
const MIN_HOSTS = 25;

function tile(routes: Routes): Markup {
  const [{ host, exposure }] = routes;
  return markup`<i class="${exposure}" title="${host} (${EXPOSURES[exposure].label.toLowerCase()})"
    data-find="//${host}/" ${filterableRoutes(...routes)}></i>`;
}

/** One mark for each host. Screen readers skip it, since the trees hold the same facts. */
export function overview(routes: readonly PageRoute[]): Content {
  const environments = [...groupBy(routes, ({ environment }) => environment)].map(
    ([name, group]) => ({
      name,
      hosts: [...groupBy(group, ({ exposure, host }) => `${exposure} ${host}`).values()],
    }),
  );
  if (environments.flatMap(({ hosts }) => hosts).length < MIN_HOSTS) return null;
  return markup`<div class="card overview" aria-hidden="true">${environments.map(
    ({ name, hosts }) => markup`<b>${name}</b><div>${hosts.map(tile)}</div>`,
  )}<p>One mark for each host; the solid dots are public. Pick one to see where it leads.</p></div>`;
}

/** A tree of host, paths and services for each host, in a zone for each exposure. */
export function mapSection(page: Page): Content {
  const routes = page.routes.filter(({ upgradesOnly }) => !upgradesOnly);
  if (routes.length === 0) return null;
  const byExposure = groupBy(routes, ({ exposure }) => exposure);
  const served = byExposure.get('public')?.filter(({ fault }) => fault === null);
  const publicServices = new Set(served?.map(serviceKey));
  const zones = EXPOSURE_ORDER.map((exposure) => {
    const hosts = groupBy(
      byExposure.get(exposure) ?? [],
      (one) => `${one.environment}\n${one.host}`,
    );
    const trees = [...hosts.values()].map((group) => hostTree(group, page, publicServices));
    return trees.length > 0 && zone(exposure, trees, Math.ceil(HOSTS_AT_FIRST / byExposure.size));
  });
  return markup`<section id="map"><h2>Who can reach what <small>host → path → service</small></h2>
    ${overview(routes)}${zones}${listEmpty('host')}</section>`;
}
