import { alignColumns, indent, oneLine, PLAIN, type Palette } from '../text/terminal.js';
import type { Candidate, Explanation } from '@ws-shared/validate/routes';

const MAX_LOSERS = 12;

function describeRule({ rule, host }: Candidate): string {
  return rule === 'defaultBackend' ? rule : `${rule} on ${host === '*' ? 'any host' : host}`;
}

function describeSource({ resource, file, line }: Candidate): string {
  return `${resource} (${file}:${line})`;
}

function winnerBlock(winner: Candidate, { priority, outcome }: Explanation): string {
  const middlewares = winner.middlewares.map(({ name, type, allowList }) => {
    const detail = allowList ? `only from ${allowList.join(', ')}` : type;
    return detail ? `${name} (${detail})` : name;
  });
  const hasPriority = priority !== null && winner.rule !== 'defaultBackend';
  const rows = [
    ['backend', outcome === 'tie' ? winner.target : ''],
    ['rule', `${describeRule(winner)}${hasPriority ? `, priority ${priority}` : ''}`],
    ['from', describeSource(winner)],
    ['middlewares', middlewares.join(', ') || 'none'],
    ['exposure', winner.exposure === 'unknown' ? '' : winner.exposure],
  ];
  return indent(alignColumns(rows.filter(([, text]) => text)).join('\n'), '  ');
}

function losersBlock({ losers, winners }: Explanation, colors: Palette): string {
  if (losers.length === 0) return '';
  const lines = losers
    .slice(0, MAX_LOSERS)
    .flatMap((loser) => [
      `  ${oneLine(`${describeRule(loser)} → ${loser.target}`)}`,
      `    ${oneLine(loser.reason)}`,
      `    ${colors.dim(oneLine(describeSource(loser)))}`,
    ]);
  const rest = losers.length - MAX_LOSERS;
  if (rest > 0) lines.push(`  and ${rest} more, which --json lists`);
  return [colors.bold(winners.length > 0 ? 'Lost:' : 'Ruled out:'), ...lines].join('\n');
}

function differenceLine({ differs }: Explanation, colors: Palette): string {
  if (differs === null) return '';
  const heading = differs.semantics === 'spec' ? 'The specification differs:' : 'Traefik differs:';
  const through = differs.winners.map(describeRule).join(' or ');
  return `${colors.yellow(heading)} ${oneLine(differs.summary + (through && `, through ${through}`))}`;
}

export function formatExplanation(explanation: Explanation, colors: Palette = PLAIN): string {
  const { url, summary, outcome, environment, entrypoint, winners, notes } = explanation;
  const paint = outcome === 'match' || outcome === 'redirect' ? colors.green : colors.red;
  const place = [
    environment && `environment ${environment}`,
    entrypoint && `entrypoint ${entrypoint}`,
  ]
    .filter(Boolean)
    .join(', ');
  const verdict = outcome === 'none' ? 'no route (404)' : summary;
  const heading = `${oneLine(url)} → ${paint(oneLine(verdict))}${place && colors.dim(`  (${oneLine(place)})`)}`;
  const tie =
    'Nothing in the manifests decides between these, so the winner can change at any time.';
  return [
    [heading, ...winners.slice(0, 1).map((winner) => winnerBlock(winner, explanation))].join('\n'),
    ...winners.slice(1).map((winner) => winnerBlock(winner, explanation)),
    outcome === 'tie' ? tie : '',
    losersBlock(explanation, colors),
    differenceLine(explanation, colors),
    notes.map((note) => `${colors.yellow('note:')} ${oneLine(note)}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
