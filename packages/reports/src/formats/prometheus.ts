import type { OverlayResult, Report } from '@ws-shared/validate';
import { groupBy } from '@ws-shared/collections';
import { printable } from '../text/terminal.js';
import type { FormatContext } from './context.js';
import { countSeverities, overlayName } from './summary.js';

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
export function formatPrometheus(report: Report, { rules }: FormatContext): string {
  const { overlays, findings, notChecked, durationMs } = report;
  const attempted = overlays.filter(({ status }) => status !== 'skipped');
  const perOverlay = (valueOf: (overlay: OverlayResult) => number): Sample[] =>
    attempted.map((overlay) => [
      { overlay: overlayName(overlay), environment: overlay.environment ?? '' },
      valueOf(overlay),
    ]);
  return [
    gauge('validation_success', 'Whether the run found no error.', [
      [{}, Number(countSeverities(findings).errors === 0)],
    ]),
    gauge('validation_duration_seconds', 'How long the run took.', [[{}, seconds(durationMs)]]),
    gauge(
      'overlays',
      'Overlays by status.',
      ['passed', 'failed', 'skipped'].map((status) => [
        { status },
        overlays.filter((overlay) => overlay.status === status).length,
      ]),
    ),
    gauge(
      'overlay_build_success',
      'Whether the overlay could be built.',
      perOverlay(({ built }) => Number(built)),
    ),
    gauge(
      'overlay_build_duration_seconds',
      'How long the overlay took to build.',
      perOverlay((overlay) => seconds(overlay.durationMs)),
    ),
    gauge(
      'overlay_cached',
      'Whether the build came from the cache.',
      perOverlay(({ cached }) => Number(cached)),
    ),
    gauge('findings', 'Findings by rule and severity.', findingSamples(report, rules)),
    gauge(
      'references_not_checked',
      'References that point outside what was built, by rule.',
      Object.entries(notChecked).map(([rule, count]) => [{ rule }, count]),
    ),
    gauge(
      'unseen',
      'Parts of a cluster whose objects were not seen, by cause.',
      [
        ...groupBy(report.unseen, ({ environment, cause }) => `${cause} ${environment}`).values(),
      ].map((parts) => [
        { environment: parts[0].environment ?? '', cause: parts[0].cause },
        parts.length,
      ]),
    ),
  ].join('');
}
