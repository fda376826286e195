import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { git, installHook, pinnedCommit, release, snapshot, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { devCommit, devPush } from '../src/developing/index.js';
import type { Context } from '../src/index.js';
import { pin, update, type PinOptions, type PinResult } from '../src/pinning/index.js';
import { setup } from '../src/setup/index.js';
import { freshWorld } from './worlds.js';

type Real = ReturnType<typeof freshWorld>;

/** What the user has made, and must still have. Each edit is a file of its own. */
const newModel = () => ({
  counter: 1,
  uncommitted: [] as string[],
  committed: [] as string[],
  staged: [] as string[],
});
type Model = ReturnType<typeof newModel>;

const seen = { succeeded: 0, refused: 0, moved: 0 };

function step(name: string, run: (model: Model, real: Real) => unknown) {
  const command = { check: () => true, toString: () => name };
  return { ...command, run: async (model: Model, real: Real) => void (await run(model, real)) };
}

function expectNothingLost(model: Model, { root, shared }: Real) {
  expect(readdirSync(shared)).toEqual(expect.arrayContaining(model.uncommitted));
  if (model.committed.length > 0) {
    // By file, because a rebase gives a commit a new name. No reflog counts.
    const reachable = git(shared, 'log', '--branches', '--remotes', '--name-only', '--format=');
    expect(reachable.split('\n')).toEqual(expect.arrayContaining(model.committed));
  }
  if (model.staged.length > 0) {
    const staged = git(root, 'diff', '--cached', '--name-only').split('\n');
    expect(staged).toEqual(expect.arrayContaining(model.staged));
  }
}

async function attempt<T>(model: Model, real: Real, operation: () => Promise<T>) {
  const before = snapshot(real);
  const result = await operation().catch((error) => {
    expect(error).toBeInstanceOf(Refusal);
    expect(snapshot(real)).toEqual(before);
    return undefined;
  });
  seen[result === undefined ? 'refused' : 'succeeded']++;
  expectNothingLost(model, real);
  return result;
}

type Move = (context: Context, options: PinOptions, real: Real) => Promise<PinResult | null>;
const MOVES: Record<string, Move> = {
  'pin v1.0.0': (context, options) => pin(context, 'v1.0.0', options),
  'pin ^1': (context, options) => pin(context, '^1', options),
  'pin main': (context, options) => pin(context, 'main', options),
  'pin HEAD': (context, options) => pin(context, 'HEAD', options),
  update: (context, options) => update(context, options),
  'update --branch': (context, options) => update(context, { ...options, branch: true }),
  'setup --pin 1.1': async (context, options, { remote }) =>
    (await setup(context, remote, { ...options, pin: '1.1' })).pin,
};

const move = fc
  .tuple(fc.constantFrom(...Object.keys(MOVES)), fc.constantFrom('', '', '', 'Ctrl-C', 'hook'))
  .map(([name, mishap]) =>
    step(`${name} ${mishap}`, async (model, real) => {
      const stopper = new AbortController();
      const check = async ({ to }) => {
        if (mishap === 'Ctrl-C') stopper.abort(new Refusal({ message: 'interrupted' }));
        return git(real.shared, 'ls-tree', to, 'broken') ? [{ message: 'an overlay fails' }] : [];
      };
      const hook = mishap === 'hook' && installHook(real.root, 'pre-commit', 'exit 1');
      const context = { root: real.root, signal: stopper.signal };
      const result = await attempt(model, real, () => MOVES[name](context, { check }, real));
      if (hook) rmSync(hook);
      if (result?.outcome !== 'committed') return;
      seen.moved++;
      expect([mishap, existsSync(join(real.shared, 'broken'))]).toEqual(['', false]);
      expect(pinnedCommit(real.root)).toBe(result.commit);
      expect(git(real.root, 'status', '--porcelain', '--', 'libs')).toBe('');
      expect(git(real.remote, 'branch', '--contains', result.commit)).not.toBe('');
      if (name.startsWith('update')) {
        git(real.remote, 'merge-base', '--is-ancestor', `${result.fromCommit}`, result.commit);
      }
    }),
  );

const edit = step('edit', (model, { shared }) => {
  model.uncommitted.push(`edit-${model.counter++}.md`);
  writeFiles(shared, { [`${model.uncommitted.at(-1)}`]: 'mine\n' });
});
const commit = step('dev commit', async (model, real) => {
  const edits = model.uncommitted.splice(0);
  model.committed.push(...edits);
  expect((await attempt(model, real, () => devCommit(real, 'Mine')))?.files).toEqual(edits.sort());
});
const push = fc.constantFrom(true, true, false).map((rebase) =>
  step(`dev push ${rebase ? '--rebase' : ''}`, async (model, real) => {
    const result = await attempt(model, real, () => devPush(real, { rebase }));
    if (result) expect(git(real.remote, 'branch', '--contains', result.commit)).not.toBe('');
  }),
);
const stage = step('stage a file', (model, { root }) => {
  model.staged.push(`staged-${model.counter++}.md`);
  writeFiles(root, { [`${model.staged.at(-1)}`]: '' });
  git(root, 'add', `${model.staged.at(-1)}`);
});
const newRelease = fc.constantFrom(false, false, true).map((broken) =>
  step(`someone releases ${broken ? 'a fault' : ''}`, (model, real) => {
    git(real.upstream, 'pull', '--quiet', '--ff-only', 'origin', 'main');
    rmSync(join(real.upstream, 'broken'), { force: true });
    release(real, `1.${++model.counter}.0`, broken ? { broken: '' } : {});
  }),
);

// **Feature: ingress-management, Property 25: Workspace-shared task automation**
// **Feature: ingress-management, Property 26: Submodule version management**
test('no sequence of commands loses work, and a failed one changes nothing', async () => {
  const anyStep = fc.oneof(
    { weight: 5, arbitrary: move },
    { weight: 2, arbitrary: push },
    { weight: 2, arbitrary: fc.constant(commit) },
    { weight: 2, arbitrary: fc.constantFrom(edit, edit, stage) },
    { weight: 1, arbitrary: newRelease },
  );
  // Ten runs go on in one world, which gives long histories for the price of short ones.
  let runs = 0;
  let state: { model: Model; real: Real };
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 1, maxLength: 3 }), async (steps) => {
      if (runs++ % 10 === 0) state = { model: newModel(), real: freshWorld() };
      await fc.asyncModelRun(() => state, steps);
    }),
    { endOnFailure: true },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThanOrEqual(5);
});
