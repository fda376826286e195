/**
 * Runs in the browser. The page arrives whole; this only hides parts of it. A `data-list` shows
 * that many of its `data-item`s that match. An item matches if it, or a row in it, does.
 */

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = document.querySelector('.filters');
const { words, environment } = form.elements;
const lists = all('[data-list]').map((element) => ({
  element,
  limit: Number(element.dataset.list),
  more: element.querySelector('[data-more]'),
  isExpanded: false,
  items: all('[data-item]', element).map((item) => ({
    item,
    rows: item.matches('[data-words]') ? [item] : all('[data-words]', item),
  })),
}));

function currentFilter() {
  const terms = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const exposures = new FormData(form).getAll('exposure');
  const name = environment.value;
  const accepts = ({ dataset }) =>
    (!name || !dataset.environments || dataset.environments.split('/').includes(name)) &&
    (!exposures.length || !dataset.exposure || exposures.includes(dataset.exposure)) &&
    terms.every((term) => dataset.words.includes(term));
  return { accepts, isActive: terms.length + exposures.length + name.length > 0 };
}

function showList(list, accepts) {
  const { element, items, limit, more, isExpanded } = list;
  const matching = items.filter(({ rows }) => {
    const missed = rows.filter((row) => row.classList.toggle('missed', !accepts(row)));
    return missed.length < rows.length;
  });
  // Hiding a couple of items behind a button would save no room.
  const isLong = matching.length > limit + 2;
  const shown = new Set(isLong && !isExpanded ? matching.slice(0, limit) : matching);
  for (const entry of items) entry.item.hidden = !shown.has(entry);

  const { noun } = element.dataset;
  const unit = noun ? ' ' + noun + (items.length === 1 ? '' : 's') : '';
  const share = matching.length < items.length ? matching.length + ' of ' : '';
  element.querySelector('[data-count]').textContent = share + items.length + unit;
  more.hidden = !isLong;
  more.textContent = isExpanded ? 'Show fewer' : 'Show all ' + matching.length + unit;
  more.setAttribute('aria-expanded', isExpanded);
  (element.querySelector('[data-body]') ?? element).hidden = matching.length === 0;
}

function update() {
  const { accepts, isActive } = currentFilter();
  for (const list of lists) showList(list, accepts);
  for (const tile of all('.overview i')) tile.classList.toggle('missed', !accepts(tile));
  for (const note of all('[data-empty]')) {
    note.hidden = note.parentElement.querySelector('[data-body]:not([hidden])') !== null;
  }
  for (const card of all('[data-environment]')) {
    card.setAttribute('aria-pressed', card.dataset.environment === environment.value);
  }
  form.querySelector('[type=reset]').disabled = !isActive;
  const counts = all('h2:has([data-count])').map((heading) => heading.textContent);
  form.querySelector('output').value = isActive ? counts.join(', ') : '';
}

function clearFilters() {
  form.reset();
  update();
}

function showFinding(finding) {
  if (finding.classList.contains('missed')) clearFilters();
  if (finding.hidden) lists.find(({ element }) => element.contains(finding)).isExpanded = true;
  update();
  finding.open = true;
  finding.querySelector('summary').focus();
  finding.scrollIntoView();
}

for (const list of lists) {
  list.more.addEventListener('click', () => {
    list.isExpanded = !list.isExpanded;
    update();
    if (!list.isExpanded) list.more.scrollIntoView({ block: 'nearest' });
  });
}

document.addEventListener('click', (event) => {
  const control = event.target.closest('[data-environment], [data-find], .flag, [type=reset]');
  if (control === null) return;
  event.preventDefault();
  const { environment: name, find } = control.dataset;
  if (control.matches('.flag')) return showFinding(document.querySelector(control.hash));
  if (name !== undefined) environment.value = environment.value === name ? '' : name;
  else if (find !== undefined) words.value = words.value === find ? '' : find;
  else form.reset();
  update();
  if (find !== undefined) control.scrollIntoView({ block: 'nearest' });
  if (control.disabled) words.focus();
});

document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') clearFilters();
  if (event.key !== '/' || event.target === words || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  words.focus();
  words.select();
});

const theme = document.querySelector('#theme');
theme.addEventListener('click', () => {
  const { style } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  style.colorScheme = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
});

form.addEventListener('input', update);
form.addEventListener('submit', (event) => event.preventDefault());
form.hidden = theme.hidden = false;
update();
