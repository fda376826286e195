import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RuleDescription } from '@ws-shared/rules';
import type { Log, ReportingDescriptor, Result } from 'sarif';
import type { Report, MergedFinding } from '@ws-shared/validate';
import { decide, mergeFindings } from '@ws-shared/validate/answer';
import { acceptedText, distinctAccepted } from './accepted.js';
import type { FormatContext } from './context.js';
import { caveatsOf, caveatText } from './not-checked.js';
import { coverage, findingText, verdictSummary } from './summary.js';

/** SARIF reads `{0}` as a placeholder and `[text](target)` as a link. */
function messageText(text: string): string {
  return text.replace(/\{(\d+)\}/g, '{{$1}}').replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]');
}

function fileUri(file: string): string {
  if (isAbsolute(file)) return pathToFileURL(file).href;
  const wellFormed = Buffer.from(file).toString();
  return wellFormed.split('/').map(encodeURIComponent).join('/');
}

function descriptor(rule: RuleDescription): ReportingDescriptor {
  return {
    id: rule.id,
    shortDescription: { text: rule.summary },
    help: { text: rule.remedy, markdown: `${rule.explanation}\n\n**Fix:** ${rule.remedy}` },
    defaultConfiguration: { level: rule.severity },
  };
}

function result(finding: MergedFinding): Result {
  const { rule, severity, file, line, resource, overlays, isNew, routes } = finding;
  return {
    ruleId: rule,
    level: severity,
    message: { text: messageText(findingText(finding)) },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: fileUri(file) }, region: { startLine: line } },
        ...(resource !== null && {
          logicalLocations: [{ fullyQualifiedName: resource, kind: 'resource' }],
        }),
      },
    ],
    ...(isNew !== undefined && { baselineState: isNew ? 'new' : 'unchanged' }),
    properties: { overlays, ...(routes && { routes }) },
  };
}

/** SARIF 2.1.0, as code scanning services take it. */
export function formatSarif(report: Report, context: FormatContext): string {
  const { version, rules } = context;
  const outcome = decide(report, context);
  const notifications = caveatsOf(report, outcome, context.verbose).map((caveat) => ({
    level: caveat.isUrgent ? ('warning' as const) : ('note' as const),
    message: { text: messageText(caveatText(caveat)) },
  }));
  // Not every service reads a result's `suppressions`, and one that does not would raise an alert.
  const accepted = distinctAccepted(report).map((one) => ({
    level: 'note' as const,
    message: { text: messageText(`Accepted: ${acceptedText(one)}`) },
  }));
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'ws-shared', version, rules: rules.map(descriptor) } },
        invocations: [
          {
            executionSuccessful: true,
            exitCode: outcome.exitCode,
            exitCodeDescription: `${verdictSummary(mergeFindings(report.findings), report, outcome, context)}. ${coverage(report.overlays, outcome)}.`,
            toolExecutionNotifications: [...notifications, ...accepted],
          },
        ],
        results: mergeFindings(report.findings).map(result),
        properties: { verdict: outcome.verdict },
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
