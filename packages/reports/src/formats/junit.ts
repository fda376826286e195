import type { ReportedFinding, Gate, Outcome, Report } from '@ws-shared/validate';
import { counts, decide, unitName } from '@ws-shared/validate/answer';
import { groupBy } from '@ws-shared/collections';
import { markup, type Markup } from '../text/markup.js';
import { acceptedText, distinctAccepted } from './accepted.js';
import type { FormatContext } from './context.js';
import { caveatsOf, caveatText } from './not-checked.js';
import { findingText, runSummary } from './summary.js';

interface TestCase {
  suite: string;
  name: string;
  durationMs: number;
  failure?: { type: string; message: string; text: string };
  skipped?: string;
  output: string;
}

const REPOSITORY = 'repository';

function describe(findings: readonly ReportedFinding[]): string {
  return findings
    .map((one) => `${one.file}:${one.line}: ${one.severity} ${one.rule}\n${findingText(one)}`)
    .join('\n\n');
}

/** Exactly the findings that fail the run fail a case. */
function testCase(
  suite: string,
  name: string,
  findings: readonly ReportedFinding[],
  gate: Gate,
): TestCase {
  const failing = findings.filter((finding) => counts(finding, gate));
  const [first] = failing;
  return {
    suite,
    name,
    durationMs: 0,
    // Most readers show only one failure of a case, so all its findings share it.
    failure: first && { type: first.rule, message: first.message, text: describe(failing) },
    output: describe(findings.filter((finding) => !counts(finding, gate))),
  };
}

/** A case for each unit, and one for each rule whose findings belong to none of them. */
function testCases({ overlays, findings }: Report, gate: Gate): TestCase[] {
  const byUnit = groupBy(findings, ({ overlay, unit }) => unit ?? overlay);
  const listed = new Set<string | null>(overlays.map(unitName));
  const others = findings.filter(({ overlay, unit }) => !listed.has(unit ?? overlay));
  return [
    ...overlays.map((unit) => {
      const { environment, durationMs, built, reason = 'it does not build' } = unit;
      const name = unitName(unit);
      const own = testCase(environment ?? 'no environment', name, byUnit.get(name) ?? [], gate);
      return { ...own, durationMs, skipped: built ? undefined : reason };
    }),
    ...[...groupBy(others, ({ rule }) => rule)].map(([rule, group]) =>
      testCase(REPOSITORY, rule, group, gate),
    ),
  ];
}

/** Without this case, a run whose units were all built in part would look like a pass. */
function notCheckedCase(report: Report, outcome: Outcome, context: FormatContext): TestCase[] {
  const output = caveatsOf(report, outcome, context.verbose).map(caveatText).join('\n');
  const own = { suite: REPOSITORY, name: 'not checked', durationMs: 0, output };
  if (outcome.verdict !== 'incomplete') return output === '' ? [] : [own];
  const message = runSummary(report, outcome, context);
  if (outcome.exitCode === 0) return [{ ...own, skipped: message }];
  return [{ ...own, failure: { type: 'incomplete', message, text: output }, output: '' }];
}

function acceptedCase(report: Report): TestCase[] {
  const output = distinctAccepted(report).map(acceptedText).join('\n');
  return output === '' ? [] : [{ suite: REPOSITORY, name: 'accepted', durationMs: 0, output }];
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}

function totals(cases: readonly TestCase[]): Markup {
  const failures = cases.filter(({ failure }) => failure).length;
  const skipped = cases.filter((one) => !one.failure && one.skipped !== undefined);
  return markup`tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped.length}"`;
}

function caseElement({ suite, name, durationMs, failure, skipped, output }: TestCase): Markup {
  const outcome = failure
    ? markup`<failure type="${failure.type}" message="${failure.message}">${failure.text}</failure>`
    : skipped !== undefined && markup`<skipped message="${skipped}"/>`;
  const out = output !== '' && markup`<system-out>${output}</system-out>`;
  return markup`<testcase classname="${suite}" name="${name}" time="${seconds(durationMs)}">${outcome}${out}</testcase>\n`;
}

/** JUnit XML: a suite for each environment, each with the run's verdict as a property. */
export function formatJunit(report: Report, context: FormatContext): string {
  const outcome = decide(report, context);
  const cases = [
    ...notCheckedCase(report, outcome, context),
    ...testCases(report, context),
    ...acceptedCase(report),
  ];
  const groups: [string, TestCase[]][] =
    cases.length > 0 ? [...groupBy(cases, ({ suite }) => suite)] : [[REPOSITORY, []]];
  const suites = groups.map(([name, group]) => {
    const time = seconds(group.reduce((sum, { durationMs }) => sum + durationMs, 0));
    return markup`<testsuite name="${name}" ${totals(group)} time="${time}">
      <properties><property name="verdict" value="${outcome.verdict}"/></properties>
      ${group.map(caseElement)}</testsuite>\n`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="ws-shared validate" ${totals(cases)} time="${seconds(report.durationMs)}">
    ${suites}</testsuites>\n`.text;
}
