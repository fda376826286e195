import { ACCESS_WORDS, type Exposure } from '@ws-shared/routing';
import { markup, type Content, type Markup } from '../text/markup.js';
import { icon, type IconName } from './icons.js';
import { EXPOSURES, isOpen, isUndeployed, NO_ENVIRONMENT, type PageRoute } from './model.js';

/** `tone` is a class that sets the colours: an exposure, a severity or a status. */
export function badge(tone: IconName, text: string): Markup {
  return markup`<span class="badge ${tone}">${icon(tone)}${text}</span>`;
}

export function exposureBadge(exposure: Exposure): Markup {
  return badge(exposure, EXPOSURES[exposure].label);
}

export function environmentTag(name: string): Content {
  return name !== NO_ENVIRONMENT && markup`<span class="tag">${name}</span>`;
}

/** A long name wraps after a slash or a dot, before it wraps anywhere else. */
export function breakable(name: string): Content {
  return name
    .split(/(?<=[/.])(?=.)/)
    .map((part, index) => markup`${index > 0 && markup`<wbr>`}${part}`);
}

export function findingLinks({ findings }: PageRoute): Content {
  return findings.map(
    ({ id, severity, rule }) =>
      markup`<a class="flag ${severity}" href="#${id}">${icon(severity, `${severity}: ${rule}`)}</a>`,
  );
}

/** What the filters know of a row. One without `environments`, `exposure` or `isOpen` passes that filter. */
export interface Facets {
  environments?: readonly string[];
  /** A route that is not deployed is exposed to nobody. */
  exposure?: Exposure | 'none';
  isOpen?: boolean;
  hosts?: readonly string[];
  services?: readonly string[];
  /** Searched along with the row's own text. */
  words?: readonly (string | null | undefined)[];
}

export function filterable({ words = [], ...facets }: Facets): Markup {
  const text = [...new Set(words)].filter(Boolean).join('\n');
  return markup`data-row="${JSON.stringify({ ...facets, words: text })}"`;
}

export function servicesOf(routes: readonly PageRoute[]): string[] {
  return [...new Set(routes.flatMap(({ targets }) => targets.flatMap((one) => one.service ?? [])))];
}

export function filterableRoute(route: PageRoute): Markup {
  const { environment, exposure, host, url, match, resource, overlay, entry, tls, steps } = route;
  return filterable({
    environments: [environment],
    exposure: isUndeployed(environment) ? 'none' : exposure,
    isOpen: isOpen(route),
    hosts: [host],
    services: servicesOf([route]),
    // The map and the table show different parts of a route, and a search should find it in both.
    words: [
      route.plainHttp === 'served' ? 'no TLS' : null,
      route.access.level === 'open' ? 'no auth' : null,
      ACCESS_WORDS[route.access.level],
      ...[url, match, resource, overlay, entry, tls, route.fault, EXPOSURES[exposure].label],
      ...[
        ...route.middlewares,
        route.certificate?.text,
        ...steps.flatMap(({ text, type }) => [text, type]),
      ],
    ],
  });
}

/** The script fills these in as it shortens and filters the list that they are in. */
export const LIST_COUNT = markup`<span class="count" data-count></span>`;
export const LIST_MORE = markup`<button class="more" type="button" data-more hidden></button>`;

export function listEmpty(noun: string): Markup {
  return markup`<p class="empty" data-empty hidden>No ${noun} matches the filters.</p>`;
}

export function table(label: string, columns: readonly string[], rows: readonly Markup[]): Markup {
  return markup`<div class="card table" data-body><table aria-label="${label}">
    <thead><tr>${columns.map((name) => markup`<th>${name}</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table></div>`;
}
