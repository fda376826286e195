// Which files of a repository get into the artifact that Flux builds from.
import { posix } from 'node:path';
import { cached } from '@ws-shared/collections';
import { isWithin } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import ignore, { type Ignore } from 'ignore';
import type { Artifact } from '../../unit.js';

export const IGNORE_FILE = '.sourceignore';

/** What Flux leaves out of a repository that has no ignore rule of its own. */
const DEFAULT_RULES = `*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/
  .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml
  codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml`;
/** Every file of every unit is held to these, so they are one expression. */
const IGNORED_BY_DEFAULT = new RegExp(
  `(?:^|/)(?:${DEFAULT_RULES.replaceAll('.', '\\.').replaceAll('*', '[^/]*').replace(/\s+/g, '|')})(?:(?<=/)|/|$)`,
);

/** Why the artifact lacks a file. The message is a clause that can be followed by the file's name. */
export interface Omission extends Required<Pick<Problem, 'message' | 'fix'>> {
  /**
   * Whether a default rule leaves the file out. Any ignore rule in the repository switches those
   * off.
   */
  isDefault?: true;
}

interface IgnoreRule {
  keeps: boolean;
  matcher: Ignore;
}

/** A rule with the folder that it applies to, and the name of its list. */
type ListedRule = IgnoreRule & { folder: string; name: string };

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

const rulesByText = new Map<string, IgnoreRule[]>();

/**
 * Unlike git, Flux takes a file back in from a folder that is left out. So each run of lines that
 * all keep, or all leave out, is matched by itself.
 */
function rulesIn(text: string): IgnoreRule[] {
  return cached(rulesByText, text, () => {
    const rules: IgnoreRule[] = [];
    for (const line of text.split(/\r?\n/).filter((one) => /^[^#\s]/.test(one))) {
      const keeps = line.startsWith('!');
      if (rules.at(-1)?.keeps !== keeps)
        rules.push({ keeps, matcher: ignore({ ignorecase: false, allowRelativePaths: true }) });
      rules.at(-1)?.matcher.add(line.replace(/^!/, ''));
    }
    return rules;
  });
}

/** Gives a function that says why the artifact lacks a file, or undefined if it has it. */
export function omissionFinder(
  { root, ignore: ownRules, sparseCheckout, copied }: Artifact,
  readText: (file: string) => string | undefined,
): (file: string) => Omission | undefined {
  const isCheckedOut = (path: string): boolean =>
    sparseCheckout?.some((prefix) => path.startsWith(prefix)) ?? true;
  const listed = (text: string | undefined, folder: string, name: string): ListedRule[] =>
    text ? rulesIn(text).map((rule) => ({ ...rule, folder, name })) : [];
  const own = listed(ownRules, '', "the source's ignore");
  const known = new Map<string, ListedRule[]>();
  /** The rules of the ignore files in a folder and above it. A folder ends with its slash. */
  const rulesFor = (folder: string): ListedRule[] =>
    cached(known, folder, () => {
      const name = folder + IGNORE_FILE;
      const above = folder === '' ? [] : rulesFor(folderOf(folder.slice(0, -1)));
      if (!isCheckedOut(name)) return above;
      return [...above, ...listed(readText(root === '.' ? name : `${root}/${name}`), folder, name)];
    });

  return (file) => {
    if (copied && !copied.some((folder) => isWithin(file, folder))) {
      return {
        message: 'the ArtifactGenerator does not copy',
        fix: 'Add a copy operation for it.',
      };
    }
    const inSource = root === '.' ? file : posix.relative(root, file);
    if (!isWithin(inSource, '.')) return undefined;
    if (!isCheckedOut(inSource)) {
      return {
        message: "the source's sparseCheckout leaves out",
        fix: 'Add its folder to that list.',
      };
    }
    const rules = [...rulesFor(folderOf(inSource)), ...own];
    if (rules.length === 0) {
      if (!IGNORED_BY_DEFAULT.test(inSource)) return undefined;
      const fix = `Add a ${IGNORE_FILE} with any rule, which replaces the defaults.`;
      return { message: "Flux's default ignore rules leave out", fix, isDefault: true };
    }
    const last = rules.findLast(({ matcher, folder }) =>
      matcher.ignores(inSource.slice(folder.length)),
    );
    if (last === undefined || last.keeps) return undefined;
    const fix = `Add a rule with "!" that takes it back in.`;
    return { message: `${last.name} leaves out`, fix };
  };
}

export function notInArtifact(path: string, { message, fix }: Omission): Problem {
  return { message: `${message} ${path}, so Flux does not have it`, fix };
}

/** The first of a build's files that Flux does not have. `hasIgnoreFile` is about the whole repository. */
export function lackingFile(
  files: readonly string[],
  artifact: Artifact,
  readText: (file: string) => string | undefined,
  hasIgnoreFile: () => boolean,
): Problem[] {
  const omissionOf = omissionFinder(artifact, readText);
  for (const file of files) {
    const omission = omissionOf(file);
    // A source that no unit shows may have ignore rules of its own.
    const isSure = !omission?.isDefault || (artifact.ignore !== undefined && !hasIgnoreFile());
    if (omission && isSure) return [notInArtifact(file, omission)];
  }
  return [];
}
