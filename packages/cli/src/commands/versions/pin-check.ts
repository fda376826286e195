import type { Problem } from '@ws-shared/problems';
import { formatTerminal } from '@ws-shared/reports';
import type { PinCheck } from '@ws-shared/submodule';
import {
  clusterNotices,
  introducedErrors,
  validateSharedUsers,
  type Report,
} from '@ws-shared/validate';
import { buildProgress, printNotice, resultColors } from '../../output.js';

function validateNow(root: string, signal?: AbortSignal): Promise<Report> {
  return validateSharedUsers(root, { signal, onProgress: buildProgress() });
}

/** What was broken before does not stand in the way of a pin. */
const findBreakage: PinCheck = async ({ root, signal, atOldVersion }): Promise<Problem[]> => {
  const after = await validateNow(root, signal);
  for (const { path, reason } of after.overlays) {
    if (reason !== undefined) printNotice(`${path} was not checked: ${reason}`);
  }
  if (after.findings.every(({ severity }) => severity !== 'error')) return [];
  const before = await atOldVersion(() => validateNow(root, signal));
  const problems = introducedErrors(before, after);
  if (problems.length === 0) {
    printNotice('Some overlays fail with the old version too. "ws-shared validate" shows why.');
  }
  return problems;
};

export const checkPin: PinCheck = async (context): Promise<Problem[]> => {
  const problems = await findBreakage(context);
  if (problems.length > 0) return problems;
  for (const notice of await clusterNotices(context.root, context.from))
    printNotice(`note: ${notice}`);
  return [];
};

export async function validateConsumer(
  root: string,
): Promise<{ passed: boolean; text: string; report: Report }> {
  const report = await validateNow(root);
  const passed = report.findings.every(({ severity }) => severity !== 'error');
  return { passed, text: formatTerminal(report, { root, colors: resultColors }), report };
}
