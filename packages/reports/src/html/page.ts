import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Report } from '@ws-shared/validate';
import { Markup, markup } from '../text/markup.js';
import type { FormatContext } from '../formats/context.js';
import { SCRIPT, STYLE } from './assets.js';
import { acceptedSection, changeSection } from './change.js';
import { findingsSection, uncheckedSection } from './findings.js';
import { environmentsSection, headline, overlaysSection, verdict } from './health.js';
import { icon, ICON_SHEET } from './icons.js';
import { EXPOSURE_ORDER, EXPOSURES, buildPage, isOpen, type Page } from './model.js';
import { mapSection } from './route-map.js';
import { routesSection } from './route-table.js';

/** The page may load nothing, and run no script but its own. */
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  `script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`,
].join('; ');

/** Hidden until the script runs: where scripts are blocked, the page shows everything instead. */
function filters({ environments, routes, declared }: Page): Markup {
  const present = new Set(routes.map(({ exposure }) => exposure));
  if (declared.length > 0) present.add('unknown');
  const exposures = EXPOSURE_ORDER.filter((name) => present.has(name));
  const picks = ['host', 'service'].map(
    (name) =>
      markup`<button class="chip picked" type="button" data-pick="${name}" hidden></button>`,
  );
  return markup`<form class="filters" role="search" hidden>
    <label class="search">${icon('search')}<input type="search" name="q" autocomplete="off"
    spellcheck="false" aria-label="Search" aria-keyshortcuts="/"
    placeholder="Search hosts, paths, services, findings"><kbd aria-hidden="true">/</kbd></label>
    <select name="environment" aria-label="Environment"><option value="">All environments</option>
    ${environments.map((name) => markup`<option value="${name}">${name}</option>`)}</select>
    ${exposures.map(
      (name) => markup`<label class="chip ${name}"><input class="unseen" type="checkbox"
        name="exposure" value="${name}">${icon(name)}${EXPOSURES[name].label}</label>`,
    )}
    ${
      routes.some(isOpen) &&
      markup`<label class="chip unlocked"><input class="unseen" type="checkbox"
      name="access" value="open">${icon('unlocked')}No known authentication</label>`
    }
    ${picks}<button type="reset">Clear</button></form>`;
}

/** One page that needs no other file. */
export function formatHtml(report: Report, context: FormatContext): string {
  const page = buildPage(report, context);
  const name = basename(context.root);
  const sections = [
    { id: 'findings', label: 'Findings', content: findingsSection(page, context) },
    { id: 'change', label: 'Change', content: changeSection(report, context) },
    { id: 'environments', label: 'Environments', content: environmentsSection(page) },
    { id: 'map', label: 'Map', content: mapSection(page) },
    { id: 'routes', label: 'Routes', content: routesSection(page) },
    { id: 'unchecked', label: 'Not checked', content: uncheckedSection(page) },
    { id: 'accepted', label: 'Accepted', content: acceptedSection(report) },
    { id: 'overlays', label: 'Units', content: overlaysSection(page) },
  ].filter(({ content }) => content);
  // Under a base, findings that were there before must not come between the reader and the change.
  if (sections[1]?.id === 'change' && !page.findings.some(({ isNew }) => isNew))
    sections.splice(0, 2, ...sections.slice(0, 2).reverse());
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${headline(page)} · ${name}</title><link rel="icon" href="data:,">
    <style>${new Markup(STYLE)}</style></head>
    <body>${ICON_SHEET}<header class="top">
    <span class="brand">${icon('logo')}<b>${name}</b><span class="quiet">routing report</span></span>
    <nav aria-label="Sections">${sections.map(({ id, label }) => markup`<a href="#${id}">${label}</a>`)}</nav>
    <button type="button" id="theme" hidden>${icon('theme', 'Switch between light and dark')}</button>
    </header><main>${verdict(page)}${filters(page)}
    <p class="empty stale" hidden>The finding that this link names is not in this report. It may have been mended.</p>
    ${sections.map(({ content }) => content)}</main>
    <footer>Made by ws-shared ${context.version} from the built manifests. No cluster was asked.</footer>
    <script>${new Markup(SCRIPT)}</script></body></html>\n`.text;
}
