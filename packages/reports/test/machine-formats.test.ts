import { ALL_RULES } from '@ws-shared/rules';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatReport } from '../src/formats/index.js';
import { awkwardText, context, finding, overlay, report } from './samples.js';

const settings = context({ root: '.', rules: ALL_RULES });
const sample = report({
  overlays: [
    overlay('a', { status: 'failed', built: false }),
    overlay('b', { environment: null, cached: true }),
    overlay('c', { status: 'skipped', built: false, reason: 'offline' }),
  ],
  findings: [finding({ overlay: 'a', file: 'my apps/#1.yaml', message: 'see [x](y) and {0}' })],
  notChecked: { 'backend-not-found': 2 },
});

/** Reads a workflow command as the Actions runner does. */
function readCommand(line) {
  const [, name, properties, message] = /^::(\w+) (.*?)::(.*)$/.exec(line);
  const pairs = properties.split(',').map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
  return { name, ...Object.fromEntries(pairs), message: decodeURIComponent(message) };
}

it('prints the report itself as JSON', async () => {
  expect(JSON.parse(await formatReport('json', sample, settings))).toEqual(sample);
});

describe('sarif', () => {
  it('describes every rule and places each result', async () => {
    const { version, runs } = JSON.parse(await formatReport('sarif', sample, settings));
    expect(version).toBe('2.1.0');
    expect(runs[0].tool.driver.rules.map(({ id }) => id)).toEqual(ALL_RULES.map(({ id }) => id));
    expect(runs[0].invocations[0].toolExecutionNotifications).toMatchObject([
      { message: { text: 'Not checked: c: offline' } },
    ]);
    const physicalLocation = {
      artifactLocation: { uri: 'my%20apps/%231.yaml' },
      region: { startLine: 3 },
    };
    expect(runs[0].results).toMatchObject([
      {
        ruleId: 'duplicate-route',
        level: 'error',
        message: {
          text: 'Ingress/shop/web: see \\[x\\](y) and {{0}}\nFix: Remove one of the two.',
        },
        locations: [{ physicalLocation }],
      },
    ]);
  });
});

describe('github', () => {
  it('gives what was not checked one warning', async () => {
    expect(await formatReport('github', sample, settings)).toContain(
      '::warning title=Not checked::c: offline\n',
    );
  });

  it('**Feature: ingress-management, Property 45: Any finding is exactly one annotation**', () =>
    fc.assert(
      fc.asyncProperty(awkwardText, awkwardText, async (file, message) => {
        const findings = [finding({ file, message, resource: null, overlay: null, fix: 'Mend.' })];
        const lines = (await formatReport('github', report({ findings }), settings)).split('\n');
        expect(lines.filter((line) => line.trim().startsWith('::')).map(readCommand)).toEqual([
          {
            name: 'error',
            file,
            line: '3',
            title: 'duplicate-route',
            message: `${message}\nFix: Mend.`,
          },
        ]);
      }),
    ));
});

describe('prometheus', () => {
  it('gives success, durations and findings, with zeroes for quiet rules', async () => {
    const lines = (await formatReport('prometheus', sample, settings)).split('\n');
    expect(lines).toEqual(
      expect.arrayContaining([
        '# TYPE ws_shared_findings gauge',
        'ws_shared_validation_success 0',
        'ws_shared_validation_duration_seconds 1.5',
        'ws_shared_overlays{status="skipped"} 1',
        'ws_shared_overlay_build_success{overlay="a",environment="lab"} 0',
        'ws_shared_overlay_build_success{overlay="b",environment=""} 1',
        'ws_shared_overlay_build_duration_seconds{overlay="a",environment="lab"} 0.12',
        'ws_shared_findings{rule="duplicate-route",severity="error"} 1',
        'ws_shared_findings{rule="build-failed",severity="error"} 0',
        'ws_shared_references_not_checked{rule="backend-not-found"} 2',
      ]),
    );
    expect(lines.filter((line) => line.includes('overlay="c"'))).toEqual([]);
  });

  it("**Feature: ingress-management, Property 46: Any overlay's name survives as a label**", () =>
    fc.assert(
      fc.asyncProperty(awkwardText, async (path) => {
        const text = await formatReport(
          'prometheus',
          report({ overlays: [overlay(path)] }),
          settings,
        );
        const sampleLine = /^ws_shared_overlay_cached\{overlay="((?:[^"\\\n]|\\["\\n])*)",env/m;
        const label = sampleLine.exec(text)[1];
        expect(label.replace(/\\(.)/g, (_, mark) => (mark === 'n' ? '\n' : mark))).toBe(path);
      }),
    ));
});
