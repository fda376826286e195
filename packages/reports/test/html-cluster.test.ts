import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { faintTexts, useBrowser, visibleTexts as texts } from './browser.js';
import { clusterReports, LONG_NAME } from './cluster.js';

const openPage = useBrowser();
let reports;
beforeAll(async () => {
  reports = await clusterReports();
});

const hosts = (page) => texts(page, '.host > :first-child');
const tree = (host) => `.tree:has(.host[value="${host}"])`;
const openMessages = (page) => texts(page, '.finding[open] .message');
const search = (page, text) => page.getByRole('searchbox').fill(text);
const isOnScreen = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight && bottom > top;
  });

describe.each([
  [1366, 657],
  [390, 844],
])('the HTML report of a repository, at %i by %i', (width, height) => {
  const open = (fragment = '', html = reports.after) =>
    openPage(html, { viewport: { width, height } }, fragment);

  it('leads with what is deployed and new, open and labelled with its cluster', async () => {
    const page = await open();
    expect(await texts(page, 'h1')).toEqual(['Failed. 2 errors (1 new)']);
    expect(await texts(page, '.finding .title')).toEqual([
      expect.stringMatching(/^backend-not-found new prod prod\/ingress\.yaml:\d+$/),
      expect.stringMatching(/^backend-not-found there before prod /),
    ]);
    expect(await openMessages(page)).toEqual([expect.stringContaining('preview')]);
    expect(await texts(page, '.aside h3')).toEqual([
      'In units that nothing here deploys 12 findings',
    ]);
    expect(await isOnScreen(page, '.finding[open] .fix')).toBe(true);
    expect(await texts(page, '.environment h3')).toEqual(['default', 'lab', 'prod']);
  });

  it('says what the change does before the rest of the repository', async () => {
    const page = await open();
    expect((await texts(page, 'h2')).slice(0, 3)).toEqual([
      'Findings 2',
      'This change 1',
      'Environments',
    ]);
    expect((await texts(page, '#change tbody tr'))[0]).toContain('api.example.com/new');
  });

  it('lists the hosts with an open path, as many as the headline counts', async () => {
    const page = await open();
    const exposed = ['api', 'hooks', 'metrics', 'workshop'].map((name) => `${name}.example.com`);
    await page.getByRole('link', { name: '4 hosts with no known authentication' }).click();
    expect(await texts(page, '.zone:not(.declared) .host > :first-child')).toEqual(exposed);
    expect(await page.getByRole('checkbox', { name: 'No known authentication' }).isChecked()).toBe(
      true,
    );
    expect(await texts(page, '#routes tr:has-text("hooks") .access')).toEqual([
      'no known authentication unknown: plugin home-made',
    ]);
    await page.keyboard.press('Escape');
    await search(page, 'no auth');
    expect(await texts(page, '.zone:not(.undeployed) .host > :first-child')).toEqual(exposed);
  });

  it('counts the public hosts alike in the headline, the map and the note on the filter', async () => {
    const page = await open();
    await page.getByRole('link', { name: '5 public hosts' }).click();
    expect(await texts(page, '.zone h3')).toEqual(['Public 5 hosts']);
    expect((await texts(page, '.filtered'))[0]).toContain('5 hosts');
  });

  it("shows an entrypoint's middlewares in the table, and a route's findings under its URL", async () => {
    const page = await open();
    await search(page, 'https://shop.example.com/');
    expect(await texts(page, '#routes td:nth-child(5) small')).toEqual([
      'unknown plugin bouncer',
      'forwardAuth sso',
      'gzip',
    ]);
    await search(page, 'http://sample3.example.com');
    expect(await texts(page, '.finding b')).toEqual(['invalid-ingress']);
  });

  it('opens a link to a host at that host, and keeps "Show all" through a reload', async () => {
    const page = await open('#host=workshop.example.com');
    expect(await isOnScreen(page, '.host[value="workshop.example.com"]')).toBe(true);
    await page.keyboard.press('Escape');
    await page.locator('#routes .more').click();
    await expect.poll(() => page.url(), { timeout: 10_000 }).toMatch(/#all=routes$/);
    await page.reload();
    expect(await texts(page, '#routes tbody tr')).toHaveLength(20);
  });

  it('gives the reason for "cannot tell" by keyboard', async () => {
    const page = await open();
    const doubt = page.locator(`${tree('metrics.example.com')} .doubt`, { hasText: 'login@file' });
    await doubt.locator('summary').press('Enter');
    expect(await doubt.innerText()).toContain('is not in what was built');
  });

  it('does not call a cluster healthy when three of its four overlays were skipped', async () => {
    const page = await open();
    expect(await texts(page, '.environment:has([value=lab]) .badge')).toEqual([
      '3 of 4 not checked in full',
    ]);
    expect((await texts(page, '.caveats'))[0]).toMatch(/^Not checked: /);
  });

  it('keeps the filters and the open finding in its address, through reload and Back', async () => {
    const page = await open();
    const state = async () => ({
      q: await page.getByRole('searchbox').inputValue(),
      environment: await page.locator('select').inputValue(),
      listed: (await texts(page, '.finding .message')).length,
      open: await openMessages(page),
    });
    const atFirst = await state();
    await page.locator('select').selectOption('prod');
    await search(page, 'back');
    await search(page, 'backend');
    await page.locator('summary', { hasText: 'there before' }).first().click();
    await expect
      .poll(() => page.url(), { timeout: 10_000 })
      .toMatch(/#q=backend&environment=prod&finding=backend-not-found-\w{8}$/);
    const linked = { q: 'backend', environment: 'prod', listed: 2 };
    await page.reload();
    expect(await state()).toEqual({ ...linked, open: [expect.stringContaining('legacy')] });

    await page.getByRole('link', { name: 'Routes' }).click();
    await search(page, 'nothing has this');
    await expect
      .poll(() => page.url(), { timeout: 10_000 })
      .toMatch(/#q=nothing\+has\+this&environment=prod$/);
    await page.goBack();
    await page.goBack();
    expect(await state()).toEqual({ ...linked, open: [expect.stringContaining('legacy')] });
    await page.goBack();
    await page.goBack();
    expect(await state()).toEqual({ ...atFirst, environment: 'prod' });
    await page.goBack();
    expect(await state()).toEqual(atFirst);
  });

  it('opens a link from an earlier run, even to a folded finding', async () => {
    const ids = [...reports.before.matchAll(/<details id="([^"]+)"/g)].map(([, id]) => id);
    const page = await open(`#${ids[0]}`);
    expect(await openMessages(page)).toEqual([expect.stringContaining('legacy')]);

    await open(`#${ids.at(-1)}`);
    expect((await texts(page, '.finding[open] .detail'))[0]).toContain('Ingress/shop/sample11');
    expect(await isOnScreen(page, '.finding[open] summary')).toBe(true);

    await open('#backend-not-found-00000000');
    expect((await texts(page, '.stale'))[0]).toContain('not in this report');
  });

  it('shows what a host really does, and where it cannot tell', async () => {
    const page = await open();
    const facts = (host) => texts(page, `${tree(host)} :is(.fact, .service)`);
    expect(await facts('shop.example.com')).toEqual([
      ...['certificate *.example.com', 'HTTP redirects to HTTPS'],
      ...['unknown plugin bouncer', 'forwardAuth sso', 'gzip', 'shop/web:80'],
    ]);
    expect(await facts('workshop.example.com')).toEqual([
      'no TLS',
      'no known authentication',
      'workshop/web:80',
    ]);
    expect(await facts('metrics.example.com')).toEqual([
      ...['certificate *.example.com', 'unknown plugin bouncer', 'cannot tell: login@file'],
      ...['no known authentication', 'shop/web:9090'],
    ]);
    expect(await texts(page, `${tree('shop.example.com')} .path small`)).toEqual(['HTTPS']);
    expect((await texts(page, '.zone.declared'))[0]).toMatch(
      /^Cannot tell 1 host .*grafana\.example\.com.*argocd\/apps\.yaml:\d+$/,
    );
  });

  it("keeps a picked host's own findings, and no other host", async () => {
    const page = await open();
    await page.locator('.host[value="api.example.com"]').click();
    expect(await hosts(page)).toEqual(['api.example.com']);
    expect(await texts(page, '.finding b')).toEqual(['backend-not-found', 'backend-not-found']);
    await page.locator('.picked:visible').click();
    await page.locator('.host[value="shop.example.com"]').click();
    expect(await hosts(page)).toEqual(['shop.example.com']);
    expect(await texts(page, '.finding')).toEqual([]);
  });

  it('picks a Service with all its ports, and not one whose name ends alike', async () => {
    const page = await open('#environment=prod');
    await page.locator(`${tree('shop.example.com')} .service`).click();
    expect(await texts(page, '#routes td:nth-child(3)')).toEqual([
      ...['shop/web:80', 'shop/web:9090', 'shop/web:80', 'shop/web:80'],
    ]);
    expect(await hosts(page)).toEqual(['api', 'metrics', 'shop'].map((n) => `${n}.example.com`));
  });

  it('links each bad path of an Ingress to its own finding, and a good path to none', async () => {
    const page = await open();
    const path = (text) =>
      page.locator(`${tree('api.example.com')} .path:has(:text-is("${text}"))`);
    expect([await path('/').count(), await path('/').locator('a').count()]).toEqual([1, 0]);
    for (const [text, service] of Object.entries({ '/old': 'legacy', '/new': 'preview' })) {
      await path(text).locator('a').click();
      expect(await texts(page, '.finding[open]:has(:focus) .message')).toEqual([
        expect.stringContaining(service),
      ]);
    }
  });

  it('finds the text that is on screen', async () => {
    const page = await open('#environment=prod');
    await search(page, 'no tls');
    expect(await texts(page, '#routes th small')).toEqual(
      Array(5).fill(expect.stringContaining('no TLS')),
    );
    expect(await hosts(page)).toEqual(['api.example.com', 'workshop.example.com']);

    await page.keyboard.press('Escape');
    const [, place] = await texts(page, '.place');
    const [reason] = await texts(page, '#overlays tr:has-text("loki") td:last-child');
    await search(page, place);
    expect(await texts(page, '.place')).toEqual([place]);
    await search(page, reason);
    expect(await texts(page, '#overlays td:last-child')).toContain(reason);
    expect(await texts(page, '#overlays .badge.passed')).toEqual([]);
  });

  it('cuts off no name, and is legible', async () => {
    const page = await open('#q=e');
    expect(await texts(page, '.service')).toContain(`shop/${LONG_NAME}:80`);
    const cutOff = await page.evaluate(() =>
      [...document.querySelectorAll('html, .node, .node > *, .fact, .table, td, summary')]
        .filter((one) => one.scrollWidth > one.clientWidth + 1)
        .map((one) => one.textContent),
    );
    expect(cutOff).toEqual([]);
    expect(await page.evaluate(faintTexts)).toEqual([]);
  });

  it('prints every finding with its fix, and every route', async () => {
    const page = await open();
    onTestFinished(() => page.emulateMedia({ media: null }));
    await page.emulateMedia({ media: 'print' });
    expect(await texts(page, '.fix')).toHaveLength(14);
    expect(await texts(page, '#routes tbody tr')).toHaveLength(20);
    expect(await texts(page, '.more')).toEqual([]);
  });

  it("says that the headline is the whole run's while a filter is on", async () => {
    const page = await open();
    expect(await texts(page, '.filtered')).toEqual([]);
    await search(page, 'legacy');
    expect(await texts(page, '.verdict :is(h1, .filtered)')).toEqual([
      'Failed. 2 errors (1 new)',
      'That is the whole run. Filtered by “legacy”: 1 error, 0 warnings, 1 host, 1 route.',
    ]);
  });
});
