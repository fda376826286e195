import type { ReportedFinding, OverlayResult, Report } from '@ws-shared/validate';
import { groupBy } from '@ws-shared/collections';
import { markup, type Markup } from '../text/markup.js';
import type { FormatContext } from './context.js';
import { findingText, overlayName } from './summary.js';

interface TestCase {
  suite: string;
  name: string;
  durationMs: number;
  errors: ReportedFinding[];
  warnings: ReportedFinding[];
  skipped?: string;
}

function testCase(
  suite: string,
  name: string,
  findings: readonly ReportedFinding[] = [],
): TestCase {
  return {
    suite,
    name,
    durationMs: 0,
    errors: findings.filter(({ severity }) => severity === 'error'),
    warnings: findings.filter(({ severity }) => severity === 'warning'),
  };
}

function overlayCase(overlay: OverlayResult, findings?: readonly ReportedFinding[]): TestCase {
  const { environment, durationMs, status, reason } = overlay;
  const skipped = status === 'skipped' ? (reason ?? '') : undefined;
  return {
    ...testCase(environment ?? 'no environment', overlayName(overlay), findings),
    durationMs,
    skipped,
  };
}

/** A case for each overlay, and one for each rule whose findings belong to none of them. */
function testCases({ overlays, findings }: Report): TestCase[] {
  const byOverlay = groupBy(findings, ({ overlay, unit }) => unit ?? overlay);
  const listed = new Set<string | null>(overlays.map(overlayName));
  const others = findings.filter(({ overlay, unit }) => !listed.has(unit ?? overlay));
  return [
    ...overlays.map((overlay) => overlayCase(overlay, byOverlay.get(overlayName(overlay)))),
    ...[...groupBy(others, ({ rule }) => rule)].map(([rule, group]) =>
      testCase('repository', rule, group),
    ),
  ];
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}

function totals(cases: readonly TestCase[]): Markup {
  const failures = cases.filter(({ errors }) => errors.length > 0).length;
  const skipped = cases.filter((one) => one.errors.length === 0 && one.skipped !== undefined);
  return markup`tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped.length}"`;
}

function describe(findings: readonly ReportedFinding[]): string {
  return findings
    .map((one) => `${one.file}:${one.line}: ${one.severity} ${one.rule}\n${findingText(one)}`)
    .join('\n\n');
}

function caseElement({ suite, name, durationMs, errors, warnings, skipped }: TestCase): Markup {
  const [first] = errors;
  // Most readers show only one failure of a case, so all errors share it.
  const outcome = first
    ? markup`<failure type="${first.rule}" message="${first.message}">${describe(errors)}</failure>`
    : skipped !== undefined && markup`<skipped message="${skipped}"/>`;
  const output = warnings.length > 0 && markup`<system-out>${describe(warnings)}</system-out>`;
  return markup`<testcase classname="${suite}" name="${name}" time="${seconds(durationMs)}">${outcome}${output}</testcase>\n`;
}

/** JUnit XML: a suite for each environment. */
export function formatJunit(report: Report, { newOnly }: Pick<FormatContext, 'newOnly'>): string {
  // A finding that does not fail the run must not fail a case.
  const findings = report.findings.map((finding): ReportedFinding =>
    newOnly && finding.isNew === false ? { ...finding, severity: 'warning' } : finding,
  );
  const cases = testCases({ ...report, findings });
  const suites = [...groupBy(cases, ({ suite }) => suite)].map(([name, group]) => {
    const time = seconds(group.reduce((sum, { durationMs }) => sum + durationMs, 0));
    return markup`<testsuite name="${name}" ${totals(group)} time="${time}">
      ${group.map(caseElement)}</testsuite>\n`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="ws-shared validate" ${totals(cases)} time="${seconds(report.durationMs)}">
    ${suites}</testsuites>\n`.text;
}
