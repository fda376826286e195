import { decide } from '@ws-shared/validate/answer';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatReport, FORMATS } from '../src/formats/index.js';
import { formatChanges } from '../src/watch.js';
import { context, finding, overlay, report } from './samples.js';

const OFFLINE = 'it has remote input, and this run is offline';
const skipped = (reason, more = {}) => ({
  overlays: [overlay('a', { status: 'skipped', reason, ...more })],
});
const part = (cause, reason, more = {}, unit = {}) => ({
  overlays: [overlay('a', unit)],
  unseen: [{ environment: 'lab', overlay: 'a', cause, reason, file: 'a.yaml', line: 2, ...more }],
});
const found = (fields, unit = {}) => ({
  overlays: [overlay('a', unit)],
  findings: [finding({ overlay: 'a', ...fields })],
});
const aside = (isChanged) => ({ setAside: [{ path: 'archive/a', reason: 'by name', isChanged }] });

const GATES = [{}, { strict: true }, { newOnly: true }, { strict: true, newOnly: true }];
/** The verdict's first letter and the exit code, for each of the gates. */
const CASES = [
  ['nothing amiss', { overlays: [overlay('a')] }, 'p0 p0 p0 p0'],
  ['an empty shard', {}, 'p0 p0 p0 p0'],
  ['nothing checked', { checkedNothing: true }, 'i0 i1 i0 i1'],
  ['a new error', found({ isNew: true }, { status: 'failed' }), 'f1 f1 f1 f1'],
  ['an error in no unit', found({ overlay: null }), 'f1 f1 f1 f1'],
  ['an old error', found({ isNew: false }, { status: 'failed' }), 'f1 f1 p0 p0'],
  [
    'an old failed build',
    found({ isNew: false }, { status: 'failed', built: false, isChanged: false }),
    'f1 f1 i0 i0',
  ],
  ['a new warning', found({ severity: 'warning', isNew: true }), 'p0 f1 p0 f1'],
  [
    'a warning, not deployed',
    found({ severity: 'warning', undeployed: true }, { undeployed: true }),
    'p0 f1 p0 f1',
  ],
  ['a unit with a plugin', skipped('it runs a plugin'), 'i0 i1 i0 i1'],
  [
    'a unit with a plugin, not deployed',
    skipped('it runs a plugin', { undeployed: true }),
    'p0 i1 p0 i1',
  ],
  ['a remote unit offline', skipped(OFFLINE), 'i0 i0 i0 i0'],
  ['a remote unit offline, not deployed', skipped(OFFLINE, { undeployed: true }), 'p0 p0 p0 p0'],
  ['a chart', part('chart', 'not rendered'), 'i0 i0 i0 i0'],
  ['another repository', part('other-repository', 'elsewhere'), 'i0 i0 i0 i0'],
  ['a changed generator', part('generator', 'not followed', { isChanged: true }), 'i0 i1 i0 i1'],
  ['a standing generator', part('generator', 'not followed', { isChanged: false }), 'i0 i1 i0 i0'],
  ['a part, not deployed', part('partial', 'not run', {}, { undeployed: true }), 'p0 p0 p0 p0'],
  ['a file set aside', aside(false), 'p0 p0 p0 p0'],
  ['a changed file set aside', aside(true), 'i0 i1 i0 i1'],
];

it.each(CASES)('decides on %s', (_, fields, wanted) => {
  const outcomes = GATES.map((gate) => decide(report(fields), gate));
  expect(outcomes.map(({ verdict, exitCode }) => verdict[0] + exitCode).join(' ')).toBe(wanted);
});

const settings = context({ root: '.' });
const WORDS = { fail: 'Failed', incomplete: 'Incomplete', pass: 'Passed' };

it('gives the verdict in every format, and agrees with the exit code', () =>
  fc.assert(
    fc.asyncProperty(
      fc.subarray(CASES, { maxLength: 3 }),
      fc.constantFrom(...GATES),
      async (cases, gate) => {
        const parts = cases.map(([, fields], index) =>
          JSON.parse(JSON.stringify(fields).replaceAll('"a"', `"unit${index}"`)),
        );
        const lists = ['overlays', 'findings', 'unseen', 'setAside'].map((key) => [
          key,
          parts.flatMap((one) => one[key] ?? []),
        ]);
        const sample = report({ ...Object.assign({}, ...parts), ...Object.fromEntries(lists) });
        const { verdict, exitCode } = decide(sample, gate);
        const format = (name) => formatReport(name, sample, { ...settings, ...gate });

        const last = (await format('terminal')).trimEnd().split('\n').at(-1);
        expect(last).toMatch(new RegExp(`^${WORDS[verdict]}`));
        expect(/fail/i.test(last)).toBe(exitCode === 1);
        expect(/passed/i.test(last)).toBe(verdict === 'pass');
        expect(verdict === 'incomplete' && /No findings\./.test(last)).toBe(false);
        expect((await format('github')).trimEnd().split('\n').at(-1)).toBe(last);
        expect(await format('html')).toContain(`<h1>${last.split('.')[0]}. `);
        expect(JSON.parse(await format('sarif')).runs).toMatchObject([
          { properties: { verdict }, invocations: [{ exitCode }] },
        ]);
        const junit = await format('junit');
        expect(junit).toContain(`<property name="verdict" value="${verdict}"/>`);
        expect(junit.includes('<failure')).toBe(exitCode === 1);
        const gauges = (await format('prometheus')).match(
          /^ws_shared_(verdict.* 1|validation_success.*)$/gm,
        );
        expect(gauges).toEqual([
          `ws_shared_validation_success ${1 - exitCode}`,
          `ws_shared_verdict{verdict="${verdict}"} 1`,
        ]);
      },
    ),
    { seed: 20, numRuns: 200 },
  ));

it.each(FORMATS)('lists what was set aside in %s', async (name) => {
  for (const isChanged of [undefined, false, true]) {
    expect(await formatReport(name, report(aside(isChanged)), settings)).toContain('archive/a');
  }
});

it('begins an update of a watch with what was not checked, and ends it with the verdict', () => {
  const changes = { added: [], mended: [], routes: [], declared: [], warnings: [] };
  const text = formatChanges({ report: report(part('chart', 'not rendered')), changes }, settings);
  expect(text.split('\n')).toEqual([
    'not checked: a.yaml:2: not rendered',
    'No finding or route came or went.',
    'Incomplete. No findings in what was checked. 1 unit not checked in full (1.5 s).',
    '',
  ]);
});
