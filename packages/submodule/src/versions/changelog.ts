// Reads and writes CHANGELOG.md in the layout that Changesets gives it.
import { printable } from '@ws-shared/system';
import { askGit } from '@ws-shared/system/git';
import { parseVersion } from './catalog.js';

export const CHANGELOG = 'CHANGELOG.md';

/** Highest first. */
export const LEVELS = ['major', 'minor', 'patch'] as const;
export type Level = (typeof LEVELS)[number];

/** What the changelog says of one version, as Markdown. `intro` stands before the first level. */
export type Notes = Record<Level | 'intro' | 'version', string>;

export interface ChangelogEntry extends Notes {
  /** True for a version that the old pin has and the new one lacks. */
  removed: boolean;
}

const HEADINGS = { major: 'Major Changes', minor: 'Minor Changes', patch: 'Patch Changes' };
const VERSION_HEADING = /^## \[?v?(\d+\.\d+\.\d+[\w.+-]*)/;

/** The text before the first version, and then each version's. */
function sectionsOf(changelog: string): [title: string, ...sections: string[]] {
  const parts = changelog.replace(/^\uFEFF/, '').split(/^(?=## \[?v?\d+\.\d+\.\d)/m);
  const [first = '', ...rest] = parts;
  return VERSION_HEADING.test(first) ? ['', ...parts] : [first, ...rest];
}

export function emptyNotes(version: string): Notes {
  return { version, intro: '', major: '', minor: '', patch: '' };
}

/** Each release's notes in the file's order, which is newest first. */
export function parseChangelog(changelog: string): Notes[] {
  const [, ...sections] = sectionsOf(changelog.replaceAll('\r\n', '\n'));
  return sections.flatMap((section) => {
    const version = parseVersion(VERSION_HEADING.exec(section)?.[1] ?? '')?.version;
    if (version === undefined) return [];
    const notes = emptyNotes(version);
    for (const part of section.split(/^(?=### (?:Major|Minor|Patch) Changes)/m)) {
      const key = LEVELS.find((level) => part.startsWith(`### ${HEADINGS[level]}`)) ?? 'intro';
      notes[key] = `${notes[key]}\n${part.replace(/.*/, '').trim()}`.trim();
    }
    return [notes];
  });
}

/** Puts a version at the top, or in place of the one at the top. The rest stays byte for byte. */
export function withNotes(changelog: string, notes: Notes, replacesTop: boolean): string {
  const [title, ...sections] = sectionsOf(changelog);
  const older = sections.slice(replacesTop ? 1 : 0).join('');
  const paragraphs = [
    changelog.trim() === '' ? '# ws-shared' : title.replaceAll('\r\n', '\n').trimEnd(),
    `## ${notes.version}`,
    notes.intro,
    ...LEVELS.map((level) => notes[level] && `### ${HEADINGS[level]}\n\n${notes[level]}`),
  ];
  const top = `${paragraphs.filter(Boolean).join('\n\n')}\n${older && '\n'}`;
  return (changelog.includes('\r\n') ? top.replaceAll('\n', '\r\n') : top) + older;
}

/** Safe to print: whoever can push to the shared repository writes this text. */
export async function changelogAt(dir: string, commit: string): Promise<Notes[]> {
  const text = (await askGit(dir, 'cat-file', 'blob', `${commit}:${CHANGELOG}`)) ?? '';
  return parseChangelog(text.split(/\r?\n/).map(printable).join('\n'));
}

export async function changelogBetween(
  dir: string,
  from: string,
  to: string,
): Promise<ChangelogEntry[]> {
  const [before, after] = await Promise.all([changelogAt(dir, from), changelogAt(dir, to)]);
  const only = (these: Notes[], others: Notes[], removed: boolean): ChangelogEntry[] =>
    these
      .filter(({ version }) => !others.some((other) => other.version === version))
      .map((notes) => ({ ...notes, removed }));
  return [...only(after, before, false), ...only(before, after, true)];
}

/** Indented, so that git takes no line of it for a comment or for the start of a patch. */
export function describeNotes(notes: Notes, indent = '  '): string {
  const parts = [notes.intro, ...LEVELS.map((level) => notes[level])];
  return parts
    .filter(Boolean)
    .join('\n')
    .replace(/^(?=.)/gm, indent);
}
