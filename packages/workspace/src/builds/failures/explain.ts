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
