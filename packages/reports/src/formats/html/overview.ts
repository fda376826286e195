import { groupBy } from '@ws-shared/collections';
import { markup, type Content, type Markup } from '../../text/markup.js';
import { EXPOSURES, type PageRoute, type Routes } from './model.js';
import { filterableRoutes } from './parts.js';

/** With fewer hosts the trees say it all. */
const MIN_HOSTS = 25;

function tile(routes: Routes): Markup {
  const [{ host, exposure }] = routes;
  return markup`<i class="${exposure}" title="${host} (${EXPOSURES[exposure].label.toLowerCase()})"
    data-find="//${host}/" ${filterableRoutes(...routes)}></i>`;
}

/** Every host at a glance, where the trees show only the first few. The trees hold the same facts. */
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
