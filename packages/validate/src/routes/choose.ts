import {
  describeOutcome,
  entrypointNames,
  hostPrecision,
  simulate,
  type Request,
  type SimulationOptions,
  type Trace,
} from '@ws-shared/routing/matching';
import { UsageError, firstFew } from '@ws-shared/problems';
import { snapshotOfScope } from '@ws-shared/rules';
import type { NamedScope } from '../run/workspace.js';
import { labelOf } from './scopes.js';

export type Question = SimulationOptions & { request: Request };

export interface ScopeAnswer {
  scope: NamedScope;
  result: Trace;
}

function hasEntrypoint(scope: NamedScope, name: string): boolean {
  return entrypointNames(snapshotOfScope(scope)).includes(name);
}

/** A scope that names the host is meant rather than one with a catch-all, even if it has no match. */
function relevance({ result }: ScopeAnswer): number {
  const routes = [...result.winners, ...result.losers.map(({ route }) => route)];
  return 2 * Math.max(0, ...routes.map(hostPrecision)) + Number(result.winners.length > 0);
}

/** The answer of the scope that the URL belongs to. Throws if several answer it differently. */
export function chooseAnswer(scopes: readonly NamedScope[], question: Question): ScopeAnswer {
  const { entrypoint } = question;
  const having = entrypoint ? scopes.filter((scope) => hasEntrypoint(scope, entrypoint)) : [];
  const isUsual = entrypoint === 'web' || entrypoint === 'websecure';
  const answers = (having.length === 0 || isUsual ? scopes : having).map((scope) => ({
    scope,
    result: simulate(snapshotOfScope(scope), question.request, question),
  }));
  const top = Math.max(...answers.map(relevance));
  const [best, ...equals] = answers.filter((one) => relevance(one) === top);
  if (best === undefined) {
    throw new UsageError({
      message: 'there is no overlay or manifest to look in',
      fix: 'Run it in a repository with overlays, or name manifest files.',
    });
  }
  const outcome = ({ result }: ScopeAnswer): string => describeOutcome(result);
  if (equals.every((other) => outcome(other) === outcome(best))) return best;
  const each = [best, ...equals].map((one) => `${outcome(one)} in ${labelOf(one.scope)}`);
  throw new UsageError({
    message: `the answer depends on where you ask: ${firstFew(each)}`,
    fix: 'Choose with --env, or name the overlays that are deployed together.',
  });
}
