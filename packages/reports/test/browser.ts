import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tempDir, toolchainBin } from '@ws-shared/testkit';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

/**
 * Starts Chromium for a test file, with one tab for each set of options. A page fails its test if
 * it logs an error or loads anything.
 */
export function useBrowser() {
  let browser: Browser;
  const reports = new Set<string>();
  const tabs = new Map<string, Page>();
  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'];
    browser = await chromium.launch({ executablePath: join(toolchainBin, 'chromium'), args });
  });
  afterAll(() => browser?.close());

  return async (html: string, options: BrowserContextOptions = {}, fragment = '') => {
    const url = pathToFileURL(join(tempDir({ 'report.html': html }), 'report.html')).href;
    reports.add(url);
    const key = JSON.stringify(options);
    const page = tabs.get(key) ?? (await browser.newPage({ offline: true, ...options }));
    tabs.set(key, page);
    const surprises: string[] = [];
    page.on('pageerror', (error) => surprises.push(error.message));
    page.on('console', (message) => surprises.push(message.text()));
    page.on(
      'request',
      (request) => reports.has(request.url().split('#')[0]) || surprises.push(request.url()),
    );
    onTestFinished(() => {
      page.removeAllListeners();
      expect(surprises).toEqual([]);
    });
    await page.goto(url + fragment);
    return page;
  };
}

export function visibleTexts(page: Page, selector: string): Promise<string[]> {
  return page
    .locator(`${selector}:visible`)
    .allInnerTexts()
    .then((texts) => texts.map((text) => text.replace(/\s+/g, ' ').trim()));
}

/** The texts whose contrast with the nearest opaque background is below WCAG AA. Runs in the page. */
export function faintTexts() {
  const pen = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const luminance = (color) => {
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const backdrop = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === 'rgba(0, 0, 0, 0)'
      ? backdrop(element.parentElement)
      : backgroundColor;
  };
  return [...document.body.querySelectorAll('*')]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .filter((element) => {
      const ratio = luminance(getComputedStyle(element).color) / luminance(backdrop(element));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((element) => element.textContent);
}
