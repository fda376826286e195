import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatReport } from '../src/formats/index.js';
import { useBrowser } from './browser.js';
import { awkwardText, context, finding, ingress, overlay, report } from './samples.js';

const open = useBrowser();

/** The elements of an XML text, as Chromium's strict parser reads them. */
async function readXml(xml) {
  const page = await open('');
  return page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, 'application/xml');
    return [...parsed.querySelectorAll('*')].map((element) => ({
      tag: element.tagName,
      ...Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    }));
  }, xml);
}

describe('junit', () => {
  it('has a suite for each environment, and fails only on errors', async () => {
    const sample = report({
      overlays: [
        overlay('a', { status: 'failed' }),
        overlay('b'),
        overlay('c', { status: 'skipped', reason: 'offline', environment: null }),
      ],
      findings: [
        finding({ overlay: 'a', message: 'bell \u0007, half \ud800, none \uffff' }),
        finding({ overlay: 'b', severity: 'warning' }),
        finding({ overlay: null, rule: 'pin-regression' }),
      ],
    });
    const elements = await readXml(await formatReport('junit', sample, context()));
    expect(elements.filter(({ tag }) => !tag.startsWith('propert'))).toMatchObject([
      { tag: 'testsuites', tests: '5', failures: '2', skipped: '1', time: '1.500' },
      { tag: 'testsuite', name: 'repository' },
      { tag: 'testcase', name: 'not checked' },
      { tag: 'system-out' },
      { tag: 'testcase', name: 'pin-regression' },
      { tag: 'failure', type: 'pin-regression' },
      { tag: 'testsuite', name: 'lab', tests: '2', failures: '1' },
      { tag: 'testcase', name: 'a' },
      { tag: 'failure', message: String.raw`bell \u0007, half \ud800, none \uffff` },
      { tag: 'testcase', name: 'b' },
      { tag: 'system-out' },
      { tag: 'testsuite', name: 'no environment' },
      { tag: 'testcase', name: 'c' },
      { tag: 'skipped', message: 'offline' },
    ]);
  });
});

describe("**Feature: ingress-management, Property 47: Users' text stays text in XML and HTML**", () => {
  const texts = [...new Set(fc.sample(awkwardText, 120))];
  const sample = report({
    overlays: texts.map((text) => overlay(text, { environment: text })),
    findings: texts.map((text) =>
      finding({ overlay: text, message: text, fix: text, file: text, resource: text }),
    ),
  });

  it('in XML', async () => {
    const elements = await readXml(await formatReport('junit', sample, context()));
    const tagged = (tag) => elements.filter((element) => element.tag === tag);
    expect(elements).toHaveLength(1 + 5 * texts.length);
    expect(tagged('testcase').map(({ name }) => name)).toEqual(texts);
    expect(tagged('failure').map(({ message }) => message)).toEqual(texts);
  });

  it('in HTML', async () => {
    const snapshots = texts.map((text) => ({
      cluster: text,
      resources: [{ unit: text, resource: ingress(text, text, { [text]: text }) }],
      unseen: [],
    }));
    const page = await open(await formatReport('html', sample, context({ snapshots })));
    const sorted = async (selector) => (await page.locator(selector).allTextContents()).sort();
    expect(await sorted('.environment h3')).toEqual(texts.toSorted());
    expect(await sorted('.host > :first-child')).toEqual(
      texts.map((text) => text.toLowerCase()).sort(),
    );
    expect(await sorted('#routes th code')).toEqual(texts.toSorted());
    expect(await sorted('.place')).toEqual(texts.map((text) => `${text}:3`).sort());
    expect(await page.locator('img, script').count()).toBe(1);
  });
});
