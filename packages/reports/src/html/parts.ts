import type { Exposure } from '@ws-shared/routing';
import { markup, type Content, type Markup } from '../text/markup.js';
import { icon, type IconName } from './icons.js';
import { EXPOSURES, type PageRoute, type Routes } from './model.js';

/** `tone` is a class that sets the colours: an exposure, a severity or a status. */
export function badge(tone: IconName, text: string): Markup {
  return markup`<span class="badge ${tone}">${icon(tone)}${text}</span>`;
}

export function exposureBadge(exposure: Exposure): Markup {
  return badge(exposure, EXPOSURES[exposure].label);
}

export function findingLink({ finding }: Pick<PageRoute, 'finding'>): Content {
  if (finding === undefined) return null;
  const { id, severity, rule } = finding;
  return markup`<a class="flag ${severity}" href="#${id}">${icon(severity, `${severity}: ${rule}`)}</a>`;
}

/** The attributes by which the page's script filters an item. */
export function filterable(
  words: readonly (string | null | undefined)[],
  environments: readonly string[],
  exposure?: Exposure,
): Markup {
  const text = words.filter(Boolean).join(' ').toLowerCase();
  return markup`data-words="${text}" data-environments="${environments.join('/')}"${
    exposure && markup` data-exposure="${exposure}"`
  }`;
}

function searchWords(route: PageRoute): (string | null | undefined)[] {
  const { url, match, backend, resource, overlay, entry, tls, middlewares, finding } = route;
  return [url, match, backend, resource, overlay, entry, tls, ...middlewares, finding?.rule];
}

/** For routes of one environment and exposure. */
export function filterableRoutes(...routes: Routes): Markup {
  const [{ environment, exposure }] = routes;
  return filterable([...new Set(routes.flatMap(searchWords))], [environment], exposure);
}

/** The script fills these in as it shortens and filters the list that they are in. */
export const LIST_COUNT = markup`<span class="count" data-count></span>`;
export const LIST_MORE = markup`<button class="more" type="button" data-more hidden></button>`;

export function listEmpty(noun: string): Markup {
  return markup`<p class="empty" data-empty hidden>No ${noun} matches the filters.</p>`;
}
