import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { listGit } from '@ws-shared/system/git';

const OLDEST_MAJOR = 21;
/** From this one on, Nx hashes `includeIgnored` inputs from disk. */
export const READS_IGNORED_FILES = 24;

/** The major version of the workspace's Nx. One that is too old is refused. */
export function nxMajor(workspaceRoot: string): number {
  const load = createRequire(import.meta.url);
  const manifest = load.resolve('nx/package.json', { paths: [workspaceRoot, import.meta.dirname] });
  const { version } = load(manifest) as { version: string };
  if (Number.parseInt(version) >= OLDEST_MAJOR) return Number.parseInt(version);
  throw new Refusal({
    message: `the ws-shared plugin needs Nx ${OLDEST_MAJOR} or later, but this is Nx ${version}`,
    fix: 'Run "nx migrate latest", or keep "ws-shared/plugin" out of nx.json and run "ws-shared validate --affected".',
  });
}

const GIT = `git -C ${SUBMODULE_PATH}`;
/** The submodule's commit, its edits, and the names and contents of its new files. */
const SUBMODULE_STATE = [
  `${GIT} rev-parse HEAD`,
  `${GIT} --no-optional-locks diff --binary --no-ext-diff HEAD`,
  `${GIT} ls-files --others --exclude-standard`,
  `${GIT} ls-files --others --exclude-standard | ${GIT} hash-object --stdin-paths`,
].map((runtime) => ({ runtime }));

/**
 * An older Nx hashes only the files that it lists. So git is asked for the submodule's state, and a
 * target that reads any other unlisted file is not cached. `listed` are the YAML files that Nx sees.
 */
export async function adaptToOlderNx(
  root: string,
  projects: readonly ProjectConfiguration[],
  listed: ReadonlySet<string>,
): Promise<void> {
  const query = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = (await listGit(root, query)).map((path) => path.replace(/\/$/, ''));
  const isUnlisted = (glob: string): boolean => {
    // An older Nx does not match a name with escaped characters.
    if (glob.includes('\\')) return true;
    const path = glob.replace(/\/?\*.*/, '') || '.';
    if (ignored.some((other) => isWithin(path, other) || isWithin(other, path))) return true;
    return /\.ya?ml$/.test(path) && !listed.has(path) && existsSync(join(root, path));
  };
  const adapt = (target: TargetConfiguration): void => {
    const inputs = target.inputs ?? [];
    const others = inputs.filter((input) => typeof input === 'string' || !('fileset' in input));
    const globs = inputs.flatMap((input) =>
      typeof input !== 'string' && 'fileset' in input
        ? input.fileset.replace('{workspaceRoot}/', '')
        : [],
    );
    const own = globs.filter((glob) => !isWithin(glob, SUBMODULE_PATH));
    target.cache &&= !own.some(isUnlisted);
    target.inputs = [
      ...globs.map((glob) => `{workspaceRoot}/${glob}`),
      ...others,
      ...(own.length < globs.length ? SUBMODULE_STATE : []),
    ];
  };
  for (const { targets = {} } of projects) Object.values(targets).forEach(adapt);
}
