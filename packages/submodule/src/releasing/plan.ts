// Turns changesets into a version and a changelog. Only `release` loads Changesets' libraries.
import assembleReleasePlan from '@changesets/assemble-release-plan';
import changelogGit from '@changesets/changelog-git';
import parseChangeset from '@changesets/parse';
import type { ComprehensiveRelease, Config, NewChangeset } from '@changesets/types';
import { firstFew, Refusal } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import SemVer from 'semver/classes/semver.js';
import { PACKAGE_NAME as NAME } from '../package-json.js';
import {
  emptyNotes,
  LEVELS,
  parseChangelog,
  withNotes,
  type Level,
  type Notes,
} from '../versions/changelog.js';
import type { Waiting } from './waiting.js';

export interface ReleasePlan {
  version: SemVer;
  notes: Notes;
  /** The whole text of the new changelog. */
  changelog: string;
  /** What each changeset says, by its path. The release removes them all. */
  consumed: Map<string, string>;
}

/** One version names everything, so Changesets plans for one package, which no setting groups. */
const CONFIG: Config = {
  changelog: false,
  commit: false,
  fixed: [],
  linked: [],
  ignore: [],
  access: 'public',
  baseBranch: 'main',
  changedFilePatterns: [],
  prettier: false,
  privatePackages: { version: true, tag: false },
  updateInternalDependencies: 'patch',
  snapshot: { useCalculatedVersion: false, prereleaseTemplate: null },
  ___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH: {
    onlyUpdatePeerDependentsWhenOutOfRange: false,
    updateInternalDependents: 'out-of-range',
  },
};

function changesetOf(id: string, type: Level | undefined, summary = ''): NewChangeset {
  return { id, summary, releases: type ? [{ name: NAME, type }] : [] };
}

function readChangeset([file, text]: [string, string]): NewChangeset {
  try {
    const { releases, summary } = parseChangeset(text);
    const highest = LEVELS.find((level) => releases.some(({ type }) => type === level));
    return changesetOf(file, highest, summary);
  } catch (error) {
    const reason = (error as Error).message.replace(/^could not parse changeset - |\.?\n[^]*/g, '');
    throw new Refusal({
      file,
      message: `is not a changeset: ${printable(reason)}`,
      fix: `Put "'${NAME}': patch", or minor or major, between two lines of "---", and the description below.`,
    });
  }
}

function bump(version: string, changesets: NewChangeset[]): ComprehensiveRelease | undefined {
  const root = { dir: '.', packageJson: { name: NAME, version } };
  const packages = { tool: 'root' as const, root, packages: [root] };
  return assembleReleasePlan(changesets, packages, CONFIG, undefined).releases[0];
}

function levelOf(asked: Level | SemVer, from: SemVer): Level {
  if (typeof asked === 'string') return asked;
  return LEVELS.find((level) => asked[level] !== from[level]) ?? 'patch';
}

function refuseIfBelow(asked: Level | SemVer, from: string, changesets: NewChangeset[]): void {
  const least = bump(from, changesets);
  if (least === undefined) return;
  const isBelow =
    typeof asked === 'string'
      ? LEVELS.indexOf(asked) > LEVELS.indexOf(least.type as Level)
      : asked.compareMain(least.newVersion) < 0;
  if (!isBelow) return;
  const causes = changesets.filter(({ releases }) => releases[0]?.type === least.type);
  throw new Refusal({
    message: `${asked} is below the ${least.type} change that waits in ${printable(firstFew(causes.map(({ id }) => id)))}`,
    fix: `Release ${least.type}, which gives v${least.newVersion}, or lower the level there.`,
  });
}

/** Adds the changesets that the notes lack, so that a repeated command repeats no entry. */
async function addEntries(notes: Notes, changesets: NewChangeset[]): Promise<Notes> {
  const result = { ...notes };
  for (const changeset of changesets) {
    const level = changeset.releases[0]?.type as Level | undefined;
    if (level === undefined || changeset.summary === '') continue;
    const entry = (await changelogGit.getReleaseLine(changeset, level, null)).replace(/ +$/gm, '');
    if (LEVELS.some((any) => `\n${result[any]}\n- `.includes(`\n${entry}\n- `))) continue;
    result[level] = `${result[level]}\n${entry}`.trim();
  }
  return result;
}

/** Whether the previous release holds all that there is, and says all that was asked. */
async function isReleased(waiting: Waiting, changesets: NewChangeset[]): Promise<boolean> {
  const { previous, subjects, hasEdits, changelog } = waiting;
  // A prerelease may become the stable release as it is.
  if (previous === undefined || previous.includes('-')) return false;
  if (hasEdits || subjects.length > 0) return false;
  const notes = parseChangelog(changelog)[0] ?? emptyNotes(previous);
  const added = await addEntries(notes, changesets);
  return LEVELS.every((level) => added[level] === notes[level]);
}

/** `asked` and `message` make one more changeset. Without any, the commits' subjects stand in. */
export async function planRelease(
  waiting: Waiting,
  asked?: Level | SemVer,
  message?: string,
): Promise<ReleasePlan> {
  const { previous, published, subjects } = waiting;
  const [top, second] = parseChangelog(waiting.changelog);
  // An interrupted release, or `changeset version`, has written notes that have no tag yet.
  const isDraft = ({ version }: Notes): boolean =>
    !published.includes(version) && new SemVer(version).compare(previous ?? '0.0.0') > 0;
  const draft = top && isDraft(top) ? top : undefined;
  const from = previous ?? (draft ? second?.version : waiting.declared) ?? '0.0.0';

  const files = [...waiting.changesets].map(readChangeset);
  const drafted = LEVELS.filter((level) => draft?.[level]);
  const changesets = [...files, ...drafted.map((level) => changesetOf('CHANGELOG.md', level))];
  if (asked !== undefined) {
    // The first release may have any version.
    if (previous !== undefined || typeof asked === 'string') refuseIfBelow(asked, from, changesets);
    const isDescribed = draft !== undefined || bump(from, changesets) !== undefined;
    const summaries = message === undefined ? (isDescribed ? [] : subjects) : [message.trim()];
    const level = levelOf(asked, new SemVer(from));
    changesets.push(...['', ...summaries].map((summary) => changesetOf('', level, summary)));
  }

  if (typeof asked !== 'object' && !draft && (await isReleased(waiting, changesets))) {
    throw new Refusal({
      message: `nothing has changed since v${previous}, so there is nothing to release`,
      fix: `Consumers get it with "ws-shared pin v${previous}".`,
    });
  }
  const counted = bump(from, changesets)?.newVersion;
  const keepsDraft = draft && new SemVer(draft.version).compareMain(counted ?? from) >= 0;
  const version = typeof asked === 'object' ? asked.version : keepsDraft ? draft.version : counted;
  if (version === undefined) {
    throw new Refusal({
      message: 'no changeset is waiting, so the level of the release is not known',
      fix: 'Give one, as in "ws-shared release patch -m <text>", or write one in .changeset.',
    });
  }
  const notes = await addEntries({ ...(draft ?? emptyNotes(version)), version }, changesets);
  return {
    version: new SemVer(version),
    notes,
    changelog: withNotes(waiting.changelog, notes, draft !== undefined),
    consumed: new Map(files.map(({ id, summary }) => [id, summary])),
  };
}
