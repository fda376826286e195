import { describeNotes, listVersions, type VersionList } from '@ws-shared/submodule/inspecting';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { resultColors } from '../../output.js';
import { addJsonOption, perform, type OutputOptions } from './context.js';

function describe({ versions, total, offline }: VersionList, all?: boolean): string {
  const caveat = offline ? ['Offline: the remote may have newer releases.'] : [];
  if (total === 0) return ['There are no releases yet.', ...caveat].join('\n');
  const width = Math.max(...versions.map(({ version }) => version.length));
  const rows = versions.flatMap((entry) => {
    const { version, commit, subject, author, age, current, newer, changelog } = entry;
    const row = `${version.padEnd(width)}  ${commit.slice(0, 7)}  ${subject} (${author}, ${age})`;
    const notes = changelog && (newer || all) && describeNotes(changelog, '      ');
    return [
      current ? resultColors.green(`* ${row}  [current]`) : `  ${row}`,
      ...(notes ? [notes] : []),
    ];
  });
  const hidden = total - versions.length;
  return [
    ...rows,
    ...(hidden > 0 ? [`  and ${hidden} older, which --all shows`] : []),
    '',
    ...caveat,
    'To pin one: ws-shared pin <version>',
  ].join('\n');
}

export function configure(command: Command): void {
  addJsonOption(command.option('--all', 'list every release, each with its changelog')).action(
    async (flags: OutputOptions & { all?: boolean }) => {
      await perform(
        flags,
        (context) => listVersions(context, flags),
        (list) => describe(list, flags.all),
      );
    },
  );
  addExamples(command, 'ws-shared list-versions --all');
}
