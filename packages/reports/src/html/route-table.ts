import { markup, type Markup } from '../text/markup.js';
import { NO_ENVIRONMENT, type Page, type PageRoute } from './model.js';
import {
  exposureBadge,
  filterableRoutes,
  findingLink,
  LIST_COUNT,
  LIST_MORE,
  listEmpty,
} from './parts.js';

const COLUMNS = ['Exposure', 'URL', 'Backend', 'Through', 'Environment', 'Source'];

function routeRow(route: PageRoute): Markup {
  const { url, host, path, match, tls, fault, middlewares } = route;
  const details = [match.replace(` ${path}`, ''), tls === null ? 'no TLS' : tls];
  return markup`<tr data-item ${filterableRoutes(route)}>
    <td>${exposureBadge(route.exposure)}</td>
    <th scope="row"><span class="quiet">${url.split('//', 1)}//</span>${host}<wbr><code>${path}</code>
    ${findingLink(route)}<small>${details.join(' · ')}</small></th>
    <td>${route.backend}${fault !== null && markup`<small class="fault">${fault}</small>`}</td>
    <td>${route.entry}${middlewares.map((name) => markup`<small>${name}</small>`)}</td>
    <td>${route.environment === NO_ENVIRONMENT ? '–' : route.environment}</td>
    <td>${route.resource}<small>${route.overlay}</small></td></tr>`;
}

export function routesSection({ routes }: Page): Markup {
  if (routes.length === 0) {
    return markup`<section id="routes"><h2>Routes</h2>
      <p class="empty">What was built has no Ingress or HTTPRoute.</p></section>`;
  }
  return markup`<section id="routes" data-list="20"><h2>Routes ${LIST_COUNT}</h2>
    <div class="card scroll" tabindex="0" role="group" aria-label="Routes" data-body><table>
    <thead><tr>${COLUMNS.map((name) => markup`<th>${name}</th>`)}</tr></thead>
    <tbody>${routes.map(routeRow)}</tbody></table></div>${LIST_MORE}${listEmpty('route')}</section>`;
}
