import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tempDir, toolchainBin } from '@ws-shared/testkit';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

/** Starts Chromium for a test file. A page fails its test if it logs an error or loads anything. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'];
    browser = await chromium.launch({ executablePath: join(toolchainBin, 'chromium'), args });
  });
  afterAll(() => browser?.close());

  return async (html: string, options: BrowserContextOptions = {}) => {
    const url = pathToFileURL(join(tempDir({ 'report.html': html }), 'report.html')).href;
    const page = await browser.newPage({ offline: true, ...options });
    const surprises: string[] = [];
    page.on('pageerror', (error) => surprises.push(error.message));
    page.on('console', (message) => surprises.push(message.text()));
    page.on('request', (request) => request.url() === url || surprises.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(surprises).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}
