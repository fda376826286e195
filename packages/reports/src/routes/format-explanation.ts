import { alignColumns, indent, oneLine, PLAIN, type Palette } from '../text/terminal.js';
import type { Candidate, Explanation, ShownCourse, ShownTrace } from '@ws-shared/validate/routes';
import { describeTraefik } from './format-traefik.js';

const MAX_LOSERS = 12;
const MAX_ALTERNATIVES = 3;

function describeRule({ rule, host }: Candidate): string {
  return rule === 'defaultBackend' ? rule : `${rule} on ${host === '*' ? 'any host' : host}`;
}

function describeSource({ resource, file, line }: Candidate): string {
  return `${resource} (${file}:${line})`;
}

function winnerBlock(winner: Candidate, { priority, outcome, certificate }: Explanation): string {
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
    ['certificate', certificate ?? ''],
  ];
  return indent(alignColumns(rows.filter(([, text]) => text)).join('\n'), '  ');
}

function stepRows({ steps, response }: ShownCourse): string[][] {
  const rows = steps.map(({ kind, name, type, effect, gate, file, line }) => {
    const others = gate?.status ? `; others get ${gate.status}` : '';
    const place = file !== null && kind === 'middleware' ? ` (${file}:${line})` : '';
    return [
      gate ? 'gate' : kind,
      `${name}${type && type !== name ? ` (${type})` : ''} ${effect}${others}${place}`,
    ];
  });
  const { outcome, status, location } = response;
  if (outcome === 'unknown') return [...rows, ['response', 'cannot tell']];
  if (outcome === 'no-handshake') return [...rows, ['response', 'none: the TLS handshake fails']];
  return [
    ...rows,
    [
      'response',
      status === null ? "the backend's" : `${status}${location ? `, Location: ${location}` : ''}`,
    ],
  ];
}

function stepsBlock(title: string, course: ShownCourse, colors: Palette): string {
  return `${colors.bold(oneLine(title))}\n${indent(alignColumns(stepRows(course)).join('\n'), '  ')}`;
}

function traceBlocks(trace: ShownTrace, colors: Palette): string[] {
  const last = trace.followed.at(-1) ?? trace;
  return [
    stepsBlock('Steps:', trace, colors),
    ...trace.alternatives
      .slice(0, MAX_ALTERNATIVES)
      .map((course) => stepsBlock('Or:', course, colors)),
    trace.alternatives.length > MAX_ALTERNATIVES ? '--json lists the other ways.' : '',
    ...trace.followed.map((next) => stepsBlock(`Then ${next.method} ${next.url}:`, next, colors)),
    trace.isLoop
      ? colors.red(oneLine(`The redirects never end: the next is to ${last.response.location}`))
      : '',
  ];
}

function losersBlock({ losers, winners, outcome }: Explanation, colors: Palette): string {
  // An entrypoint's redirect comes before every route.
  if (losers.length === 0 || (outcome === 'redirect' && winners.length === 0)) return '';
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
  const { trace, traefik, unseen } = explanation;
  const isServed = (outcome === 'match' || outcome === 'redirect') && !trace.isLoop;
  const paint = outcome === 'unknown' ? colors.yellow : isServed ? colors.green : colors.red;
  const place = [
    environment && `environment ${environment}`,
    entrypoint && `entrypoint ${entrypoint}`,
  ]
    .filter(Boolean)
    .join(', ');
  const end = trace.isLoop ? undefined : trace.followed.at(-1);
  const verdict =
    outcome === 'none' ? 'no route (404)' : `${summary}${end ? ` → ${end.summary}` : ''}`;
  const heading = `${oneLine(url)} → ${paint(oneLine(verdict))}${place && colors.dim(`  (${oneLine(place)})`)}`;
  const tie =
    'Nothing in the manifests decides between these, so the winner can change at any time.';
  return [
    [heading, ...winners.slice(0, 1).map((winner) => winnerBlock(winner, explanation))].join('\n'),
    ...winners.slice(1).map((winner) => winnerBlock(winner, explanation)),
    outcome === 'tie' ? tie : '',
    unseen
      .map(
        ({ file, line, reason }) =>
          `${colors.yellow('not seen:')} ${oneLine(`${file}:${line}: ${reason}`)}`,
      )
      .join('\n'),
    ...traceBlocks(trace, colors),
    losersBlock(explanation, colors),
    differenceLine(explanation, colors),
    notes.map((note) => `${colors.yellow('note:')} ${oneLine(note)}`).join('\n'),
    traefik && colors.dim(oneLine(describeTraefik(traefik))),
  ]
    .filter(Boolean)
    .join('\n\n');
}
