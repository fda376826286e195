import { groupBy } from '@ws-shared/collections';
import { ACCESS_WORDS } from '@ws-shared/routing';
import { markup, type Content, type Markup } from '../text/markup.js';
import { icon, type IconName } from './icons.js';
import {
  EXPOSURE_ORDER,
  EXPOSURES,
  isUndeployed,
  NOT_DEPLOYED,
  type Page,
  type PageDeclaredHost,
  type PageRoute,
  type Routes,
} from './model.js';
import {
  breakable,
  environmentTag,
  filterable,
  filterableRoute,
  findingLinks,
  LIST_COUNT,
  LIST_MORE,
  listEmpty,
  servicesOf,
} from './parts.js';
import { hostFacts, onlyUpgrades, type Fact } from './route-facts.js';

/** How many hosts the zones show between them until more are asked for. */
const HOSTS_AT_FIRST = 18;

/** With fewer hosts, the trees alone give an overview. */
const MIN_HOSTS_FOR_OVERVIEW = 25;

const FACT_ICONS: Partial<Record<Fact['kind'], IconName>> = {
  certificate: 'lock',
  plain: 'unlocked',
  open: 'unlocked',
  redirect: 'redirect',
  authentication: 'key',
  'allow-list': 'confined',
  doubt: 'unknown',
};

/** A host within one zone. */
interface Tree {
  id: string;
  routes: Routes;
  /** From all of the host's routes, in whichever zone. */
  facts: Fact[];
  /** Where it is deployed, unless the whole page is about one place. */
  tag: Content;
}

function factNode({ kind, text, detail }: Fact): Markup {
  const shape = FACT_ICONS[kind];
  const label = markup`${shape && icon(shape)}<span>${text}</span>`;
  if (kind === 'doubt' && detail)
    return markup`<details class="fact doubt"><summary>${label}</summary><p>${detail}</p></details>`;
  return markup`<span class="fact ${kind}" ${detail && markup`title="${detail}"`}>${label}</span>`;
}

function serviceKey({ site }: PageRoute, service: string): string {
  return `${site.split(' ', 1)[0]} ${service}`;
}

function targetNodes(route: PageRoute, publicServices: ReadonlySet<string>): Markup[] {
  return route.targets.map(({ text, service }) => {
    if (service === undefined)
      return markup`<span class="node"><span>${breakable(text)}</span></span>`;
    const alsoPublic =
      route.exposure !== 'public' && publicServices.has(serviceKey(route, service));
    return markup`<button class="node service" type="button" data-pick="service" value="${service}"
      aria-pressed="false">${icon('service')}<span>${breakable(text)}</span>
      ${alsoPublic && markup`<small class="public">${icon('public')}also public</small>`}</button>`;
  });
}

function pathRow(route: PageRoute, publicServices: ReadonlySet<string>): Markup {
  const {
    match,
    fault,
    schemes,
    access: { level },
  } = route;
  // The steps already show authentication and allow-lists.
  const access: Fact[] = ['open', 'sign-in', 'redirect'].includes(level)
    ? [{ kind: level === 'open' ? 'open' : 'note', text: ACCESS_WORDS[level] }]
    : [];
  return markup`<li class="branch" ${filterableRoute(route)}><div class="way">
    <span class="node path${fault !== null && ' broken'}" title="${fault ?? match}">
    <code>${match.replace(/^(?:Prefix|ImplementationSpecific) /, '')}</code>
    <small>${fault === null ? schemes : 'not served'}</small>${findingLinks(route)}</span>
    ${[...route.steps, ...access].map(factNode)}</div>
    <div class="targets">${targetNodes(route, publicServices)}</div></li>`;
}

function hostNode(host: string, tag: Content, facts: readonly Fact[]): Markup {
  return markup`<div class="site" data-heading><button class="node host" type="button" data-pick="host"
    value="${host}" aria-pressed="false"><span>${host === '*' ? 'any host' : breakable(host)}</span>${tag}</button>
    <div class="facts">${facts.map(factNode)}</div></div>`;
}

function hostTree(tree: Tree, publicServices: ReadonlySet<string>): Markup {
  const { id, routes, facts, tag } = tree;
  return markup`<li class="tree" id="${id}" data-item>${hostNode(routes[0].host, tag, facts)}
    <ul>${routes.map((route) => pathRow(route, publicServices))}</ul></li>`;
}

function declaredTree({ host, environment, place, reason }: PageDeclaredHost, page: Page): Markup {
  const facets = filterable({ environments: [environment], exposure: 'unknown', hosts: [host] });
  const tag = page.environments.length > 1 && environmentTag(environment);
  return markup`<li class="tree" data-item>${hostNode(host, tag, [])}
    <ul><li class="branch" ${facets}><div class="way">${factNode({ kind: 'doubt', text: reason })}</div>
    <div class="targets"><span class="node"><code>${breakable(place)}</code></span></div></li></ul></li>`;
}

function zone(
  { tone, label, meaning }: { tone: string; label: string; meaning: string },
  shape: IconName,
  trees: Markup[],
  limit: number,
): Content {
  if (trees.length === 0) return null;
  return markup`<section class="zone ${tone}" data-list="${limit}" data-noun="host" data-body>
    <header><span class="origin">${icon(shape)}</span>
    <h3 data-heading>${label} ${LIST_COUNT}</h3><p>${meaning}</p></header>
    <ul>${trees}</ul>${LIST_MORE}</section>`;
}

function tile({ id, routes: [{ host, exposure }] }: Tree): Markup {
  return markup`<i class="${exposure}" title="${host} (${EXPOSURES[exposure].label.toLowerCase()})"
    data-pick="host" value="${host}" data-tree="${id}"></i>`;
}

/** One mark for each host. Screen readers skip it, since the trees hold the same facts. */
function overview(trees: readonly Tree[]): Content {
  if (trees.length < MIN_HOSTS_FOR_OVERVIEW) return null;
  const environments = [...groupBy(trees, ({ routes }) => routes[0].environment)];
  return markup`<div class="card overview" aria-hidden="true">${environments.map(
    ([name, members]) => markup`<b>${name}</b><div>${members.map(tile)}</div>`,
  )}<p>One mark for each host; the solid dots are public. Pick one to see where it leads.</p></div>`;
}

function treesOf(page: Page): Tree[] {
  const sites = groupBy(page.routes, ({ site }) => site);
  const namesakes = groupBy(sites.values(), ([{ environment, host }]) => `${environment} ${host}`);
  return page.hosts.map((routes, index) => {
    const [{ site, host, environment, overlay }] = routes;
    const isAmbiguous = (namesakes.get(`${environment} ${host}`)?.length ?? 0) > 1;
    const isTagged = page.environments.length > 1 && environment !== NOT_DEPLOYED;
    return {
      id: `host-${index + 1}`,
      routes,
      facts: [
        ...hostFacts(sites.get(site) ?? routes),
        ...(isAmbiguous ? [{ kind: 'note', text: `in ${overlay}` } as const] : []),
      ],
      tag: isTagged && environmentTag(environment),
    };
  });
}

const DECLARED = {
  tone: 'unknown declared',
  label: 'Cannot tell',
  meaning: 'In the values of a chart that was not rendered, so their routes are not known.',
};

const UNDEPLOYED = {
  tone: 'skipped undeployed',
  label: 'Not deployed',
  meaning: 'In units that nothing in this repository deploys.',
};

/** A tree of host, paths and Services for each host, in a zone for each exposure. */
export function mapSection(page: Page): Content {
  const trees = treesOf(page);
  if (trees.length + page.declared.length === 0) return null;
  const publicServices = new Set(
    page.routes
      .filter(
        (route) => route.exposure === 'public' && route.fault === null && !onlyUpgrades(route),
      )
      .flatMap((route) => servicesOf([route]).map((service) => serviceKey(route, service))),
  );
  const byZone = groupBy(trees, ({ routes: [{ environment, exposure }] }) =>
    isUndeployed(environment) ? 'undeployed' : exposure,
  );
  const drawn = (name: Parameters<typeof byZone.get>[0]): Markup[] =>
    (byZone.get(name) ?? []).map((tree) => hostTree(tree, publicServices));
  const limit = Math.ceil(HOSTS_AT_FIRST / Math.max(byZone.size, 1));
  const declared = page.declared.map((host) => declaredTree(host, page));
  const zones = [
    ...EXPOSURE_ORDER.map((name) =>
      zone({ tone: name, ...EXPOSURES[name] }, name, drawn(name), limit),
    ),
    zone(DECLARED, 'unknown', declared, 5),
    zone(UNDEPLOYED, 'skipped', drawn('undeployed'), 3),
  ];
  return markup`<section id="map"><h2>Who can reach what
    <small>host → path → middlewares → Service</small></h2>
    ${overview(trees)}${zones}${listEmpty('host')}</section>`;
}
