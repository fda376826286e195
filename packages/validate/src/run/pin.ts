import { SUBMODULE_PATH } from '@ws-shared/layout';
import { describeRule, pinRegression, pinUnreachable, severityOf } from '@ws-shared/rules';
import type { Workspace } from '@ws-shared/workspace';
import type { Fault, Results } from './faults.js';

/** The checks of the pin against a base, with the configured severities. */
export async function pinFaults(
  { root, config }: Workspace,
  options: { base: string; offline?: boolean; onNotice?: (notice: string) => void },
): Promise<Results> {
  const settings = config.validate?.rules;
  if ([pinRegression, pinUnreachable].every((rule) => severityOf(rule, settings) === 'off')) {
    return { faults: [], doubts: [] };
  }
  const { checkPin } = await import('@ws-shared/submodule/checks');
  const { findings, notChecked, notices } = await checkPin(root, options);
  for (const notice of notices) options.onNotice?.(notice);
  return {
    faults: findings.flatMap(({ file, line, ...finding }): Fault | [] => {
      const rule = describeRule(finding.rule);
      const configured = rule ? severityOf(rule, settings) : finding.severity;
      if (configured === 'off') return [];
      // What the check itself is unsure of stays a warning.
      const severity = finding.severity === 'warning' ? 'warning' : configured;
      return { ...finding, severity, where: { file, line } };
    }),
    doubts: Object.keys(notChecked).map((rule) => ({
      rule,
      reason: notices.join('; ') || `the history of ${SUBMODULE_PATH} is out of reach`,
      where: { file: '.gitmodules', line: 1 },
    })),
  };
}
