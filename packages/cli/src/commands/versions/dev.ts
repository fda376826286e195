import { counted } from '@ws-shared/problems';
import {
  devCommit,
  devPush,
  type CommitResult,
  type PushOptions,
  type PushResult,
} from '@ws-shared/submodule/developing';
import { Option, type Command } from 'commander';
import { addExamples, NO_PLUGINS } from '../../command.js';
import { addChangeOptions, addJsonOption, perform, type OutputOptions } from './context.js';
import type { TestFlags } from './dev-test.js';

export type PushFlags = PushOptions & OutputOptions;

export function addPushOptions(command: Command): Command {
  return addChangeOptions(
    command
      .option('--branch <name>', 'where to push (default: your branch, or the default branch)')
      .option('--rebase', 'replay your commits on that branch if it has moved on'),
  );
}

export function describePush({ commit, branch, pushed }: PushResult, flags: PushFlags): string {
  const head = commit.slice(0, 7);
  if (pushed === 0) return `The remote already has ${head}${branch ? `, on ${branch}` : ''}.`;
  const commits = counted(pushed, 'commit');
  return `${flags.dryRun ? 'Would push' : 'Pushed'} ${commits} to ${branch}, up to ${head}.`;
}

function describeCommit({ commit, branch, files }: CommitResult): string {
  if (files.length === 0) return 'There is nothing to commit in the submodule.';
  const headline = commit ? `Committed ${commit.slice(0, 7)} on ${branch}:` : 'Would commit:';
  return [headline, ...files].join('\n  ');
}

function configureCommit(command: Command): void {
  command.requiredOption('-m, --message <text>', 'the commit message');
  addChangeOptions(command).action(async (flags: OutputOptions & { message: string }) => {
    await perform(flags, (context) => devCommit(context, flags.message, flags), describeCommit);
  });
  addExamples(command, 'ws-shared dev commit -m "Add multi-path support to traefik-ingress"');
}

function configurePush(command: Command): void {
  addPushOptions(command).action(async (flags: PushFlags) => {
    await perform(
      flags,
      (context) => devPush(context, flags),
      (result) => describePush(result, flags),
    );
  });
  addExamples(command, 'ws-shared dev push', 'ws-shared dev push --branch fix/tls-secret');
}

function configureTest(command: Command): void {
  command.addOption(new Option('--only <part>', 'run one part').choices(['charts', 'overlays']));
  command.option('--offline', 'build without remote input').option(...NO_PLUGINS);
  addJsonOption(command).action(async (flags: TestFlags) =>
    (await import('./dev-test.js')).devTest(flags),
  );
  addExamples(command, 'ws-shared dev test');
}

export function configure(command: Command): void {
  configureTest(
    command.command('test').description('lint the charts and validate with your edits'),
  );
  configureCommit(command.command('commit').description('commit every change in the submodule'));
  configurePush(command.command('push').description("push the submodule's commits"));
  addExamples(command, 'ws-shared dev test', 'ws-shared dev commit -m "Fix the secret name"');
}
