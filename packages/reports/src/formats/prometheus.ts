import type { OverlayResult, Report } from '@ws-shared/validate';
import { groupBy } from '@ws-shared/collections';
import { decide, unitName } from '@ws-shared/validate/answer';
import { printable } from '../text/terminal.js';
import type { FormatContext } from './context.js';
import { countSeverities } from './summary.js';

type Labels = Record<string, string>;
type Sample = readonly [labels: Labels, value: number];

function labelList(labels: Labels): string {
  const pairs = Object.entries(labels).map(([name, value]) => {
    const escaped = printable(value).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
    return `${name}="${escaped}"`;
  });
  return pairs.length === 0 ? '' : `{${pairs.join(',')}}`;
}

function gauge(suffix: string, help: string, samples: readonly Sample[]): string {
  const name = `ws_shared_${suffix}`;
  const lines = samples.map(([labels, value]) => `${name}${labelList(labels)} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} gauge\n${lines.join('')}`;
}

/** A rule without findings is given as 0, so that an alert on it resolves rather than vanishes. */
function findingSamples({ findings }: Report, rules: FormatContext['rules']): Sample[] {
  const byRule = groupBy(findings, ({ rule }) => rule);
  return [...new Set([...rules.map(({ id }) => id), ...byRule.keys()])].flatMap((rule) => {
    const { errors, warnings } = countSeverities(byRule.get(rule) ?? []);
    return [
      [{ rule, severity: 'error' }, errors],
      [{ rule, severity: 'warning' }, warnings],
    ] as const;
  });
}

function seconds(milliseconds: number): number {
  return Math.round(milliseconds) / 1000;
}

/** The text exposition format, for a Pushgateway or the node exporter's textfile collector. */
export function formatPrometheus(report: Report, context: FormatContext): string {
  const { verdict, exitCode, gaps } = decide(report, context);
  const changed = new Set(gaps.flatMap(({ unit, isChanged }) => (isChanged ? unit : [])));
  const { overlays, notChecked, durationMs } = report;
  const attempted = overlays.filter(({ status }) => status !== 'skipped');
  const perOverlay = (valueOf: (overlay: OverlayResult) => number): Sample[] =>
    attempted.map((overlay) => [
      { overlay: unitName(overlay), environment: overlay.environment ?? '' },
      valueOf(overlay),
    ]);
  return [
    gauge('validation_success', 'Whether the exit code is 0.', [[{}, Number(exitCode === 0)]]),
    gauge(
      'verdict',
      "1 for the run's verdict, and 0 for the others.",
      ['fail', 'incomplete', 'pass'].map((name) => [{ verdict: name }, Number(name === verdict)]),
    ),
    gauge('validation_duration_seconds', 'How long the run took.', [[{}, seconds(durationMs)]]),
    gauge(
      'overlays',
      'Units by status.',
      ['passed', 'failed', 'skipped'].map((status) => [
        { status },
        overlays.filter((overlay) => overlay.status === status).length,
      ]),
    ),
    gauge(
      'overlay_build_success',
      'Whether the unit could be built.',
      perOverlay(({ built }) => Number(built)),
    ),
    gauge(
      'overlay_build_duration_seconds',
      'How long the unit took to build.',
      perOverlay((overlay) => seconds(overlay.durationMs)),
    ),
    gauge(
      'overlay_cached',
      'Whether the build came from the cache.',
      perOverlay(({ cached }) => Number(cached)),
    ),
    gauge('findings', 'Findings by rule and severity.', findingSamples(report, context.rules)),
    gauge(
      'accepted_findings',
      'Accepted and ignored findings by rule.',
      [...groupBy(report.accepted, ({ rule }) => rule)].map(([rule, { length }]) => [
        { rule },
        length,
      ]),
    ),
    gauge(
      'references_not_checked',
      'References that point outside what was built, by rule.',
      Object.entries(notChecked).map(([rule, count]) => [{ rule }, count]),
    ),
    gauge(
      'unseen',
      'Parts of an environment that were not checked, by cause.',
      [
        ...groupBy(report.unseen, ({ environment, cause }) => `${cause} ${environment}`).values(),
      ].map((parts) => [
        { environment: parts[0].environment ?? '', cause: parts[0].cause },
        parts.length,
      ]),
    ),
    gauge(
      'changed_not_checked',
      'Units that the change reaches and that were not checked in full.',
      [[{}, changed.size]],
    ),
    gauge(
      'set_aside',
      'Paths that a guess from their name kept out of the run.',
      [...groupBy(report.setAside, ({ path }) => path)].map(([path, [{ isChanged = false }]]) => [
        { path, changed: `${isChanged}` },
        1,
      ]),
    ),
  ].join('');
}
