import { ACCESS_WORDS } from '@ws-shared/routing';
import { markup, type Markup } from '../text/markup.js';
import { isOpen, type Page, type PageRoute } from './model.js';
import {
  breakable,
  environmentTag,
  exposureBadge,
  filterableRoute,
  findingLinks,
  LIST_COUNT,
  LIST_MORE,
  listEmpty,
  table,
} from './parts.js';

const COLUMNS = ['Exposure', 'URL', 'Backend', 'Access', 'Through', 'Source'];

function tlsText({ tls, certificate, plainHttp }: PageRoute): string {
  if (tls !== null || certificate === null) return tls ?? 'no TLS';
  return plainHttp === 'served' ? "no TLS, or the entrypoint's" : "the entrypoint's TLS";
}

function accessCell(route: PageRoute, openSites: ReadonlySet<string>): Markup {
  const { level, unknown } = route.access;
  const notes = [
    ...(unknown.length > 0 ? [`unknown: ${unknown.join(', ')}`] : []),
    ...(!isOpen(route) && openSites.has(route.site) ? ['its host has an open path'] : []),
  ];
  return markup`<td class="access${isOpen(route) && ' open'}">${ACCESS_WORDS[level]}${notes.map((note) => markup`<small>${note}</small>`)}</td>`;
}

function routeRow(route: PageRoute, openSites: ReadonlySet<string>): Markup {
  const { url, host, path, match, fault, steps } = route;
  const details = [match.replace(` ${path}`, ''), tlsText(route)];
  return markup`<tr data-item ${filterableRoute(route)}>
    <td>${exposureBadge(route.exposure)}</td>
    <th scope="row"><span class="quiet">${url.split('//', 1)}//</span>${breakable(host)}<wbr><code>${path}</code>
    ${findingLinks(route)}<small>${details.join(' · ')}</small></th>
    <td>${breakable(route.backend)}${fault !== null && markup`<small class="fault">${fault}</small>`}</td>
    ${accessCell(route, openSites)}
    <td>${route.entry}${steps.map(({ text }) => markup`<small>${text}</small>`)}</td>
    <td>${breakable(route.resource)}
    <small>${environmentTag(route.environment)} ${breakable(route.overlay)}</small></td></tr>`;
}

export function routesSection({ routes }: Page): Markup {
  if (routes.length === 0) {
    return markup`<section id="routes"><h2>Routes</h2>
      <p class="empty">What was built has no Ingress, IngressRoute or HTTPRoute.</p></section>`;
  }
  const openSites = new Set(routes.filter(isOpen).map(({ site }) => site));
  const rows = routes.map((route) => routeRow(route, openSites));
  return markup`<section id="routes" data-list="10"><h2>Routes ${LIST_COUNT}</h2>
    ${table('Routes', COLUMNS, rows)}${LIST_MORE}${listEmpty('route')}</section>`;
}
