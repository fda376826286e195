/**
 * Runs in the browser. The page arrives whole; this only hides parts of it. A `data-list` shows
 * that many of its `data-item`s that match. An item matches if it, or a `data-row` in it, does.
 * The view is kept in the address, so that links, Back and reload all restore it.
 */

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = document.querySelector('.filters');
const { q: search, environment } = form.elements;
const chips = all('[name=exposure]', form);
const openChip = form.querySelector('[name=access]');
const findings = all('.finding');
const [openAtFirst] = findings.filter(({ open }) => open);

const NO_FILTERS = { q: '', environment: '', exposure: '', access: '', host: '', service: '' };
const NO_TARGET = { finding: '', section: '' };
/** `all` has the keys of the lists that show every item. */
let view = { ...NO_FILTERS, ...NO_TARGET, all: '' };

/** Its own text, and that of the headings that it stands under. */
function searchText(row, words) {
  const headings = [row.closest('.tree'), row.closest('.zone')].map(
    (parent) => parent?.querySelector('[data-heading]').textContent ?? '',
  );
  return [row.textContent, ...headings, words].join('\n').toLowerCase().replace(/ +/g, ' ');
}

function keyOf(list) {
  const section = list.closest('main > section');
  return list === section
    ? section.id
    : `${section.id}-${all('[data-list]', section).indexOf(list) + 1}`;
}

const lists = all('[data-list]').map((element) => ({
  element,
  key: keyOf(element),
  limit: Number(element.dataset.list),
  more: element.querySelector('[data-more]'),
  items: all('[data-item]', element).map((item) => ({
    item,
    rows: (item.matches('[data-row]') ? [item] : all('[data-row]', item)).map((row) => {
      const facets = JSON.parse(row.dataset.row);
      return { ...facets, row, text: searchText(row, facets.words) };
    }),
  })),
}));
const everyRow = lists.flatMap(({ items }) => items.flatMap(({ rows }) => rows));

function currentFilter() {
  const terms = view.q.toLowerCase().split(/\s+/).filter(Boolean);
  // "no tls" means those two words together, if the page has them so.
  const phrase = terms.join(' ');
  const wanted = everyRow.some(({ text }) => text.includes(phrase)) ? [phrase] : terms;
  const exposures = view.exposure.split(',');
  return ({ environments, exposure, isOpen = true, hosts = [], services = [], text }) =>
    (!view.environment || !environments || environments.includes(view.environment)) &&
    (!view.exposure || !exposure || exposures.includes(exposure)) &&
    (!view.access || isOpen) &&
    (!view.host || hosts.includes(view.host)) &&
    (!view.service || services.includes(view.service)) &&
    wanted.every((term) => text.includes(term));
}

const isFiltered = () => Object.keys(NO_FILTERS).some((name) => view[name].trim() !== '');
const expandedKeys = () => view.all.split(',').filter(Boolean);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function showList(list, accepts) {
  const { element, items, more, key } = list;
  const isExpanded = expandedKeys().includes(key);
  const limit = list.limit || (isFiltered() ? 6 : 0);
  const matching = items.filter(({ item, rows }) => {
    const missed = rows.filter((one) => one.row.classList.toggle('missed', !accepts(one)));
    item.hidden = missed.length === rows.length;
    return !item.hidden;
  });
  // Hiding a couple of items behind a button would save no room.
  const isLong = matching.length > (limit && limit + 2);
  matching.forEach(({ item }, index) => {
    const isKept = 'kept' in item.dataset || (view.finding !== '' && item.id === view.finding);
    item.classList.toggle('folded', isLong && !isExpanded && index >= limit && !isKept);
  });

  const { noun } = element.dataset;
  const amount = (count) => (noun ? counted(count, noun) : count);
  const share = matching.length < items.length ? matching.length + ' of ' : '';
  element.querySelector('[data-count]').textContent = share + amount(items.length);
  more.hidden = !isLong;
  const [unfold, fold] = limit
    ? ['Show all ' + amount(matching.length), 'Show fewer']
    : ['Show', 'Hide'];
  more.textContent = isExpanded ? fold : unfold;
  more.setAttribute('aria-expanded', isExpanded);
  (element.querySelector('[data-body]') ?? element).hidden = matching.length === 0;
}

/** The headline is the whole run's, so this says what the filters leave of it. */
function showFilterNote() {
  const note = document.querySelector('.filtered');
  const filters = Object.keys(NO_FILTERS)
    .filter((name) => view[name].trim())
    .map((name) => (name === 'q' ? `“${view.q.trim()}”` : `${name} ${view[name]}`));
  const count = (selector, noun) => counted(all(`${selector}:not([hidden])`).length, noun);
  const shares = [
    count('.finding.error', 'error'),
    count('.finding.warning', 'warning'),
    count('.zone:not(.declared, .undeployed) .tree', 'host'),
    count('#routes [data-item]', 'route'),
  ];
  note.hidden = filters.length === 0;
  note.textContent = note.hidden
    ? ''
    : `That is the whole run. Filtered by ${filters.join(', ')}: ${shares.join(', ')}.`;
}

function showControls() {
  if (search.value !== view.q) search.value = view.q;
  environment.value = view.environment;
  for (const chip of chips) chip.checked = view.exposure.split(',').includes(chip.value);
  if (openChip) openChip.checked = view.access !== '';
  for (const button of all('[data-pick][aria-pressed]')) {
    button.setAttribute('aria-pressed', button.value === view[button.dataset.pick]);
  }
  for (const chip of all('.picked')) {
    const { pick } = chip.dataset;
    chip.value = view[pick];
    chip.textContent = `${pick} ${view[pick]}`;
    chip.hidden = view[pick] === '';
  }
  form.querySelector('[type=reset]').disabled = !isFiltered();
}

function render() {
  const accepts = currentFilter();
  for (const list of lists) showList(list, accepts);
  for (const tile of all('[data-tree]')) {
    tile.classList.toggle('missed', document.getElementById(tile.dataset.tree).hidden);
  }
  for (const note of all('[data-empty]')) {
    note.hidden = note.parentElement.querySelector('[data-body]:not([hidden])') !== null;
  }
  for (const finding of findings) finding.classList.toggle('linked', finding.id === view.finding);
  document.querySelector('.stale').hidden = !view.finding || linkedFinding() !== undefined;
  showControls();
  showFilterNote();
}

function linkedFinding() {
  return findings.find(({ id }) => id === view.finding);
}

/** A lone finding or section is a plain anchor, which works without scripts too. */
function address() {
  const entries = Object.entries(view).filter(([, value]) => value !== '');
  const isAnchor = entries.length === 1 && Object.hasOwn(NO_TARGET, entries[0][0]);
  const fragment = isAnchor ? entries[0][1] : String(new URLSearchParams(entries));
  return location.href.split('#')[0] + (fragment && '#' + fragment);
}

function readAddress() {
  const fragment = location.hash.slice(1);
  const isSection = all('main > section[id]').some(({ id }) => id === fragment);
  const given = new URLSearchParams(
    fragment.includes('=') ? fragment : { [isSection ? 'section' : 'finding']: fragment },
  );
  return Object.fromEntries(Object.keys(view).map((name) => [name, given.get(name) ?? '']));
}

/** The letters of one search share an entry in the history. */
let isTyping = false;

function change(changes, { replaces = false } = {}) {
  view = { ...view, section: '', ...changes };
  render();
  if (!linkedFinding() || linkedFinding().hidden) {
    view.finding = '';
    document.querySelector('.stale').hidden = true;
  }
  isTyping = false;
  if (address() === location.href) return;
  history[replaces ? 'replaceState' : 'pushState'](null, '', address());
}

function reveal() {
  const finding = linkedFinding();
  if (finding) {
    finding.open = true;
    finding.querySelector('summary').focus({ preventScroll: true });
  }
  const isAboutHosts = view.host || view.service || view.exposure || view.access;
  const id = view.section || (isAboutHosts && !finding && 'map');
  (id ? document.getElementById(id) : finding)?.scrollIntoView();
}

function restore() {
  view = readAddress();
  isTyping = false;
  render();
  if (linkedFinding()?.hidden) change(NO_FILTERS, { replaces: true });
  for (const one of findings) one.open = one === (linkedFinding() ?? openAtFirst);
  reveal();
}

function follow(link) {
  const id = link.hash.slice(1);
  const finding = findings.find((one) => one.id === id);
  if (finding) change({ ...(finding.hidden && NO_FILTERS), finding: id });
  else if (!id.includes('=')) change({ section: id });
  else change({ ...NO_FILTERS, finding: '', ...Object.fromEntries(new URLSearchParams(id)) });
  reveal();
}

function pick(control) {
  const name = control.dataset.pick;
  const value = control.getAttribute('value');
  // A host and a Service together would mostly match nothing.
  const others =
    name === 'environment' || control.matches('.picked') ? {} : { host: '', service: '' };
  change({ ...others, [name]: view[name] === value ? '' : value });
  if (control.hidden) search.focus();
  else control.scrollIntoView({ block: 'nearest' });
}

for (const list of lists) {
  list.more.addEventListener('click', () => {
    const others = expandedKeys().filter((key) => key !== list.key);
    const wasExpanded = others.length < expandedKeys().length;
    change({ all: [...others, ...(wasExpanded ? [] : [list.key])].join() }, { replaces: true });
    if (wasExpanded) list.more.scrollIntoView({ block: 'nearest' });
  });
}

for (const finding of findings) {
  finding.querySelector('summary').addEventListener('click', (event) => {
    event.preventDefault();
    finding.open = !finding.open;
    if (finding.open) change({ finding: finding.id });
    else if (view.finding === finding.id) change({ finding: '' });
  });
}

document.addEventListener('click', (event) => {
  const control = event.target.closest('[data-pick], a[href^="#"], [type=reset]');
  if (control === null || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.matches('a')) return follow(control);
  if (control.matches('[data-pick]')) return pick(control);
  change(NO_FILTERS);
  search.focus();
});

document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') change(NO_FILTERS);
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
  search.select();
});

form.addEventListener('input', ({ target }) => {
  if (target === search) {
    change({ q: search.value }, { replaces: isTyping });
    isTyping = true;
  } else if (target === environment) {
    change({ environment: environment.value });
  } else if (target === openChip) {
    change({ access: openChip.checked ? openChip.value : '' });
  } else {
    change({ exposure: chips.flatMap((chip) => (chip.checked ? chip.value : [])).join() });
  }
});
form.addEventListener('submit', (event) => event.preventDefault());

// For browsers that cannot open a `details` from a style sheet.
addEventListener('beforeprint', () => {
  const closed = findings.filter(({ open }) => !open);
  for (const finding of closed) finding.open = true;
  const close = () => closed.forEach((finding) => (finding.open = false));
  addEventListener('afterprint', close, { once: true });
});

const theme = document.querySelector('#theme');
theme.addEventListener('click', () => {
  const { style } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  style.colorScheme = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
});

addEventListener('popstate', restore);
form.hidden = theme.hidden = false;
restore();
