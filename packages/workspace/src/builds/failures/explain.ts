import type { Problem } from '@ws-shared/problems';
import { componentProblems } from './components.js';
import type { Graph, Inputs } from '../../graph/index.js';
import { helmProblems } from './helm.js';
import { translatedProblems } from './messages.js';
import { Failure } from './places.js';
import { contentProblems, structureProblems } from './structure.js';

const MAX_MESSAGE_LENGTH = 600;

function remoteProblems(failure: Failure): Problem[] {
  const remote = failure.inputs.remotes.find(({ url }) => failure.stderr.includes(`'${url}'`));
  if (remote === undefined) return [];
  const message = `${remote.url} could not be fetched or built: ${lastWords(failure.stderr)}`;
  const fix = 'Check the address and your access to it. Without a network, pass --offline.';
  return [{ ...failure.at(remote), message, fix }];
}

/** kustomize before 5.8.1 asks Helm for its version with a flag that Helm 4 has dropped. */
function pairingProblems(failure: Failure): Problem[] {
  if (!/unknown shorthand flag: 'c'|requires helm V3 but got/.test(failure.stderr)) return [];
  return [
    {
      ...failure.lineWith(['helmCharts:']),
      message: 'the installed kustomize cannot run the installed Helm; the overlay is not at fault',
      fix: 'With Helm 4, install kustomize 5.8.1 or newer, or else use Helm 3. "ws-shared doctor" shows both versions.',
    },
  ];
}

/** The complaint without the chain of steps that led to it, or the settings that it quotes. */
export function lastWords(stderr: string): string {
  const words = stderr
    .replace(/^# Warning:.*\n/gm, '')
    .replace(/\ngoroutine \d+ [^]*/, '')
    .replace(/ with config: `[^]*`/, '')
    .replace(/accumulation err='.*?is a directory': /g, '')
    .replace(/Error: |accumulating \w+: |accumulateDirectory: |recursed \w+ of path '[^']*': /g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return words.length > MAX_MESSAGE_LENGTH ? `${words.slice(0, MAX_MESSAGE_LENGTH)}…` : words;
}

/** Turns what kustomize printed into problems at the lines that must change. There is at least one. */
export function explainFailure(graph: Graph, inputs: Inputs, stderr: string): Problem[] {
  // Errors from components arrive quoted, once for each level.
  const failure = new Failure(graph, inputs, stderr.replace(/\\+n/g, '\n').replace(/\\+"/g, '"'));
  const steps = [
    pairingProblems,
    structureProblems,
    contentProblems,
    helmProblems,
    componentProblems,
    translatedProblems,
    remoteProblems,
  ];
  for (const step of steps) {
    const problems = step(failure);
    if (problems.length > 0) return problems;
  }
  const words = lastWords(failure.stderr) || 'it was ended before it gave a reason';
  return [{ ...failure.lineWith([]), message: `kustomize could not build this: ${words}` }];
}
