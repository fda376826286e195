import { setImmediate } from 'node:timers/promises';
import { UserError } from '@ws-shared/problems';
import type { Plan } from '../files/index.js';
import type { Attempt, Edit, Reason, Repository, Target } from './model.js';
import type { Verifier } from './verify/verifier.js';

/** What it takes to start a trial. */
export interface Tools {
  repository: Repository;
  verifier: Verifier;
}

/** An Ingress, a release or a copy on its way through its attempts. */
export interface Trial {
  /** The attempts that are not yet ruled out. The first is the one that worked, once the trials are over. */
  attempts: { target: Target; run: Attempt }[];
  /** What the first attempt would do. */
  edit?: Edit;
  /** Why the last attempt at each target failed. */
  reasons: Partial<Record<Target, Reason>>;
}

interface Tester {
  plan: (edits: readonly Edit[]) => Plan;
  verifier: Verifier;
  signal?: AbortSignal;
}

export function reasonFor(error: unknown): Reason {
  if (!(error instanceof UserError)) throw error;
  const { file, message = '', fix = 'Correct that first.' } = error.problems[0] ?? {};
  return { message: file === undefined ? message : `${file}: ${message}`, fix };
}

function ruleOut(trial: Trial, reason: Reason): void {
  const failed = trial.attempts.shift();
  if (failed) trial.reasons[failed.target] = reason;
  trial.edit = undefined;
}

/** Moves on to the first attempt that can be planned. */
function planEdit(trial: Trial): void {
  while (trial.edit === undefined && trial.attempts[0] !== undefined) {
    try {
      trial.edit = trial.attempts[0].run();
    } catch (error) {
      ruleOut(trial, reasonFor(error));
    }
  }
}

async function objectionTo(edits: readonly Edit[], tester: Tester): Promise<Reason | undefined> {
  let plan: Plan;
  try {
    plan = tester.plan(edits);
  } catch (error) {
    return reasonFor(error);
  }
  return tester.verifier.objectionTo(plan.changes);
}

/**
 * Adds to `accepted` each edit that leaves the builds as they are. All are tried together, which
 * takes one build for each overlay; a batch that fails is halved until the edit at fault is found.
 */
export async function runTrials(
  batch: Trial[],
  tester: Tester,
  accepted: Edit[] = [],
): Promise<Edit[]> {
  for (const trial of batch) {
    planEdit(trial);
    // A signal is only noticed between turns of the event loop.
    await setImmediate();
    tester.signal?.throwIfAborted();
  }
  const open = batch.filter(({ edit }) => edit !== undefined);
  const [first] = open;
  if (first === undefined) return accepted;
  const edits = [...accepted, ...open.flatMap(({ edit }) => edit ?? [])];
  const objection = await objectionTo(edits, tester);
  if (objection === undefined) return edits;
  if (open.length === 1) {
    ruleOut(first, objection);
    return runTrials(open, tester, accepted);
  }
  const half = Math.ceil(open.length / 2);
  return runTrials(
    open.slice(half),
    tester,
    await runTrials(open.slice(0, half), tester, accepted),
  );
}
