import { SUBMODULE_PATH } from '@ws-shared/layout';
import { pinRegression, pinUnreachable } from '@ws-shared/rules/descriptions';
import { severityOf, toFinding, type Results } from '@ws-shared/rules/finding';
import type { Workspace } from '@ws-shared/workspace';

/** The checks of the pin against a base, with the configured severities. */
export async function pinFindings(
  { root, config }: Workspace,
  options: { base: string; offline?: boolean; onNotice?: (notice: string) => void },
): Promise<Results> {
  const settings = config.validate?.rules;
  if ([pinRegression, pinUnreachable].every((rule) => severityOf(rule, settings) === 'off')) {
    return { findings: [], notChecked: [] };
  }
  const { checkPin } = await import('@ws-shared/submodule/checks');
  const { findings, notChecked, notices } = await checkPin(root, options);
  for (const notice of notices) options.onNotice?.(notice);
  return {
    findings: findings.flatMap(({ rule, file, line, ...draft }) =>
      toFinding(
        rule === pinRegression.id ? pinRegression : pinUnreachable,
        { ...draft, where: { file, line } },
        settings,
      ),
    ),
    notChecked: Object.keys(notChecked).map((rule) => ({
      rule,
      reason: notices.join('; ') || `the history of ${SUBMODULE_PATH} is out of reach`,
      where: { file: '.gitmodules', line: 1 },
    })),
  };
}
