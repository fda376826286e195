import { describeRule, pinRegression, pinUnreachable, severityOf } from '@ws-shared/rules';
import type { Repository } from '@ws-shared/workspace';
import type { Results } from './findings.js';

/** The checks of the pin, with the configured severities. */
export async function pinResults(
  { root, config }: Repository,
  options: { base: string; offline?: boolean; onNotice?: (notice: string) => void },
): Promise<Results> {
  const settings = config.validate?.rules;
  if ([pinRegression, pinUnreachable].every((rule) => severityOf(rule, settings) === 'off')) {
    return { findings: [], notChecked: {} };
  }
  const { checkPin } = await import('@ws-shared/submodule/checks');
  const { findings, notChecked, notices } = await checkPin(root, options);
  for (const notice of notices) options.onNotice?.(notice);
  return {
    notChecked,
    findings: findings.flatMap((finding) => {
      const rule = describeRule(finding.rule);
      const severity = rule ? severityOf(rule, settings) : finding.severity;
      if (severity === 'off') return [];
      // What the check itself is unsure of stays a warning.
      const shown = finding.severity === 'warning' ? 'warning' : severity;
      return { ...finding, severity: shown, overlay: null, resource: null };
    }),
  };
}
