import type { Report } from '@ws-shared/validate';
import type { FormatContext } from './context.js';
import { formatGithub } from './github.js';
import { formatJunit } from './junit.js';
import { formatPrometheus } from './prometheus.js';
import { formatSarif } from './sarif.js';
import { formatTerminal } from './terminal.js';

export { caveatLines, verdictLine } from './terminal.js';

type Formatter = (report: Report, context: FormatContext) => string | Promise<string>;

const FORMATTERS = {
  terminal: formatTerminal,
  markdown: async (report, context) =>
    (await import('../comment/comment.js')).formatComment(report, context),
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
  sarif: formatSarif,
  junit: formatJunit,
  github: formatGithub,
  prometheus: formatPrometheus,
  html: async (report, context) => (await import('../html/page.js')).formatHtml(report, context),
} satisfies Record<string, Formatter>;

export type Format = keyof typeof FORMATTERS;

export const FORMATS = Object.keys(FORMATTERS) as Format[];

export async function formatReport(
  format: Format,
  report: Report,
  context: FormatContext,
): Promise<string> {
  return FORMATTERS[format](report, context);
}
