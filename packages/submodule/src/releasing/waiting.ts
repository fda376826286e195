// Reads everything that decides the next release.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@ws-shared/system';
import { askGit, git, lines, listGit } from '@ws-shared/system/git';
import { lastReleaseBefore, releasesOf, type Catalog } from '../versions/catalog.js';
import { CHANGELOG } from '../versions/changelog.js';
import { declaredVersion } from './charts.js';

const FOLDER = '.changeset';

export interface Waiting {
  /** Each changeset's text, by its path. */
  changesets: Map<string, string>;
  changelog: string;
  /** Every version on the remote. */
  published: string[];
  /** The release that this one follows. */
  previous?: string;
  /** The version that the files have. */
  declared?: string;
  /** The subjects of the commits since the previous release, oldest first. */
  subjects: string[];
  hasEdits: boolean;
}

/** Changesets passes over its README and hidden files. */
function isChangeset(path: string): boolean {
  return /^\.changeset\/(?!\.|readme\.md$)[^/]+\.md$/i.test(path);
}

export function findChangesets(dir: string): string[] {
  const folder = join(dir, FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.map((name) => `${FOLDER}/${name}`).filter(isChangeset);
}

/** With `onto`, the result is what the checkout will hold after a rebase on that commit. */
export async function readWaiting(
  catalog: Catalog,
  hasEdits: boolean,
  onto?: string,
): Promise<Waiting> {
  const { dir } = catalog.shared;
  const paths = [...findChangesets(dir), CHANGELOG].filter((path) => existsSync(join(dir, path)));
  const files = new Map(paths.map((path) => [path, readText(join(dir, path), path)]));
  const diff = ['diff', '--name-only', '--no-renames', '-z', `HEAD...${onto}`];
  for (const path of onto ? await listGit(dir, [...diff, '--', FOLDER, CHANGELOG]) : []) {
    const text = await askGit(dir, 'cat-file', 'blob', `${onto}:${path}`);
    if (text === undefined) files.delete(path);
    else files.set(path, text);
  }

  const tips = onto ? ['HEAD', onto] : ['HEAD'];
  const releases = releasesOf(catalog.tags);
  const declared = declaredVersion(dir);
  const merged = await lastReleaseBefore(catalog, ...tips);
  // A squash leaves a release's tag out of the history, but its version in the files.
  const previous = releases.find(
    ({ tag, version }) => tag === merged?.tag || version.version === declared,
  );
  const log = ['log', '--reverse', '--no-merges', '--no-show-signature', '--format=%s', ...tips];
  return {
    changesets: new Map([...files].filter(([path]) => isChangeset(path))),
    changelog: files.get(CHANGELOG) ?? '',
    published: releases.map(({ version }) => version.version),
    previous: previous?.version.version,
    declared,
    subjects: previous ? lines(await git(dir, [...log, `^${previous.commit}`, '--'])) : [],
    hasEdits,
  };
}
