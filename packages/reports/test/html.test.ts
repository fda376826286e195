import { describe, expect, it } from 'vitest';
import { formatReport } from '../src/formats/index.js';
import { faintTexts, useBrowser, visibleTexts as texts } from './browser.js';
import { context, estate, report } from './samples.js';

const open = useBrowser();

async function openEstate(apps, options = {}) {
  const sample = estate(apps);
  return open(await formatReport('html', sample.report, sample.context), options);
}

const rows = (page) => page.locator('#routes tbody tr:visible').count();

describe('the HTML report at 5 routes', () => {
  it('shows health, the source line, and what is public first', async () => {
    const page = await openEstate(1);
    expect(await texts(page, 'h1')).toEqual(['Failed. 1 error']);
    expect((await texts(page, '.environment'))[0]).toMatch(/lab\s+1 error.*5 routes\s+3 public/s);
    expect(await page.locator('mark').allInnerTexts()).toEqual(['  - host: app0.lab.example.com']);
    expect(await texts(page, '.zone h3')).toEqual([
      'Public 1 host',
      'Internal 1 host',
      'Confined 1 host',
    ]);
    expect(await texts(page, '.zone.public .node > :is(span, code)')).toEqual([
      ...['app0.lab.example.com', '/', 'shop/app0-web:80'],
      ...['/api', 'shop/app0-api:80', '/graphql', 'shop/app0-api:80'],
    ]);
    expect((await texts(page, '.zone.internal .service'))[0]).toContain('also public');
    expect((await texts(page, '.zone.confined .service'))[0]).not.toContain('also public');
    expect(await rows(page)).toBe(5);
  });

  it('is legible in dark and in light, and fits a phone', async () => {
    const page = await openEstate(1, {
      colorScheme: 'dark',
      viewport: { width: 360, height: 700 },
    });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    expect(await page.evaluate(faintTexts)).toEqual([]);
    await page.getByRole('button', { name: 'Switch between light and dark' }).press('Enter');
    expect(await background()).not.toBe(dark);
    expect(await page.evaluate(faintTexts)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('does not call an empty run healthy', async () => {
    const page = await open(await formatReport('html', report(), context()));
    expect(await texts(page, '.verdict p')).toEqual(['No units to check']);
    expect(await texts(page, '.empty')).toContain(
      'What was built has no Ingress, IngressRoute or HTTPRoute.',
    );
  });
});

describe('the HTML report at 500 routes', () => {
  it('starts short, and is searched and filtered by keyboard alone', async () => {
    const page = await openEstate(100);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const count = () => page.locator('#routes .count').innerText();
    expect([await count(), await rows(page)]).toEqual(['500', 10]);
    expect(await page.locator('.overview i.public').count()).toBe(100);

    await press('/');
    await page.keyboard.insertText('APP42 /api');
    expect(await texts(page, '#routes th code')).toEqual(['/api']);
    expect(await texts(page, '.host > :first-child')).toEqual(['app42.lab.example.com']);
    expect(await texts(page, '.finding .message')).toEqual([expect.stringContaining('app42.')]);
    expect(await texts(page, '.empty')).toContain('No unit matches the filters.');

    await press('Escape', 'Tab', 'ArrowDown', 'Tab', 'Space');
    expect(await count()).toBe('102 of 500');
    expect(await texts(page, '.zone h3')).toEqual(['Public 34 of 100 hosts']);
    expect(await page.getByRole('status').textContent()).toContain('102 routes');
    await page.getByRole('button', { name: 'Show all 102' }).press('Enter');
    expect(await rows(page)).toBe(102);

    await press('Escape');
    await page.locator('.service', { hasText: 'app3-api' }).first().press('Enter');
    expect(await texts(page, '#routes th code')).toEqual(['/api', '/graphql', '/debug']);

    await press('Escape', '/');
    await page.keyboard.insertText('app96-web');
    await page.locator('#routes .flag:visible').press('Enter');
    expect((await texts(page, 'details[open]:has(:focus) mark'))[0]).toContain('app96.lab');
  });

  it('shows everything where scripts are blocked', async () => {
    const page = await openEstate(100, { javaScriptEnabled: false });
    expect(await rows(page)).toBe(500);
    expect(await page.locator('form').isVisible()).toBe(false);
  });
});
