import {
  describeTrace,
  entrypointNames,
  hostPrecision,
  simulate,
  unseenHosts,
  type Request,
  type SimulationOptions,
  type Trace,
} from '@ws-shared/routing/matching';
import { UsageError, firstFew } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';

export type Question = SimulationOptions & { request: Request };

export interface Answer {
  snapshot: Snapshot;
  result: Trace;
}

/** The `hostPrecision` of a route that names its host in full. */
export const NAMED = 3;

function label({ cluster, units }: Snapshot): string {
  return cluster === null ? firstFew(units) : `environment ${cluster}`;
}

function hasEntrypoint(snapshot: Snapshot, name: string): boolean {
  return entrypointNames(snapshot).includes(name);
}

/** A snapshot that names the host is meant rather than one with a catch-all, even if it has no match. */
function relevance({ snapshot, result }: Answer): number {
  const routes = [...result.winners, ...result.losers.map(({ route }) => route)];
  const isDeclared = unseenHosts(snapshot, result.request.host).length > 0;
  // A host that a chart declares comes just after one that a route names.
  const precision = Math.max(isDeclared ? NAMED - 1 : 0, ...routes.map(hostPrecision));
  return 4 * precision + 2 * Number(snapshot.isDeployed) + Number(result.winners.length > 0);
}

/** The answer of the snapshot that the URL belongs to. Throws if several answer it differently. */
export function chooseAnswer(snapshots: readonly Snapshot[], question: Question): Answer {
  const { entrypoint } = question;
  const having = entrypoint
    ? snapshots.filter((snapshot) => hasEntrypoint(snapshot, entrypoint))
    : [];
  const isUsual = entrypoint === 'web' || entrypoint === 'websecure';
  const answers = (having.length === 0 || isUsual ? snapshots : having).map((snapshot) => ({
    snapshot,
    result: simulate(snapshot, question.request, question),
  }));
  const top = Math.max(...answers.map(relevance));
  const [best, ...equals] = answers.filter((one) => relevance(one) === top);
  if (best === undefined) {
    throw new UsageError({
      message: 'there is no overlay or manifest to look in',
      fix: 'Run it in a repository with overlays, or name manifest files.',
    });
  }
  const outcome = ({ result }: Answer): string => describeTrace(result);
  if (equals.every((other) => outcome(other) === outcome(best))) return best;
  const each = [best, ...equals].map((one) => `${outcome(one)} in ${label(one.snapshot)}`);
  throw new UsageError({
    message: `the answer depends on where you ask: ${firstFew(each)}`,
    fix: 'Choose with --env, or name the overlays that are deployed together.',
  });
}
