import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { INGRESS_CHART } from '@ws-shared/layout';
import { field, parseYamlValue, textAt } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { readText, tempFolder, type FileChange } from '@ws-shared/system';
import { askGit, tryGit } from '@ws-shared/system/git';
import { editText } from '../edit-text.js';
import { openJson, type LockFile, type Manifest } from '../package-json.js';
import { parseVersion } from '../versions/catalog.js';

const FIX = 'Tag that version, or let "ws-shared release" change it.';

/** The chart folders of the shared repository, as `helm/<name>`. */
export function findCharts(dir: string): string[] {
  const home = join(dir, 'helm');
  return (existsSync(home) ? readdirSync(home).sort() : [])
    .map((name) => `helm/${name}`)
    .filter((chart) => existsSync(join(dir, chart, 'Chart.yaml')));
}

/** Runs a task on an archive of the chart as it was last released, if it was. */
export async function withReleasedChart<T>(
  dir: string,
  chart: string,
  task: (archive: string) => Promise<T>,
): Promise<T | undefined> {
  const tag = await askGit(dir, 'describe', '--tags', '--abbrev=0', '--match=v[0-9]*');
  const args = ['archive', '--format=tgz', '--prefix=chart/', `refs/tags/${tag}:${chart}`];
  const packed = tag === undefined ? undefined : await tryGit(dir, args);
  if (!packed?.ok) return undefined;
  const folder = tempFolder('chart');
  try {
    writeFileSync(join(folder, 'chart.tgz'), packed.bytes);
    return await task(join(folder, 'chart.tgz'));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function versionIn(chartText: string, file: string): string {
  return String(field(parseYamlValue(chartText, file), 'version') ?? 'not set');
}

/** The version that the files have, going by the ingress chart. */
export function declaredVersion(dir: string): string | undefined {
  const file = `helm/${INGRESS_CHART}/Chart.yaml`;
  if (!existsSync(join(dir, file))) return undefined;
  return parseVersion(versionIn(readText(join(dir, file), file), file))?.version;
}

export function chartMismatches(root: string, dir: string, version: string): Problem[] {
  return findCharts(dir).flatMap((chart) => {
    const path = join(dir, chart, 'Chart.yaml');
    const file = relative(root, path);
    const text = readText(path, file);
    const found = versionIn(text, file);
    if (found.replace(/^v/, '') === version) return [];
    return {
      file,
      line: text.split('\n').findIndex((line) => line.startsWith('version:')) + 1 || undefined,
      message: `the chart's version is ${found}, not ${version}`,
      fix: FIX,
    };
  });
}

/** The CLI is installed from the same tag, and reports the version of its package.json. */
export function packageMismatch(root: string, dir: string, version: string): Problem[] {
  const path = join(dir, 'package.json');
  if (!existsSync(path)) return [];
  const file = relative(root, path);
  const text = readText(path, file);
  const found = textAt(parseYamlValue(text, file), 'version');
  if (found === undefined || found === version) return [];
  const line = text.split('\n').findIndex((entry) => entry.includes('"version"')) + 1;
  return [{ file, line, message: `the package's version is ${found}, not ${version}`, fix: FIX }];
}

/** Gives the version to every chart, to the package and its workspaces, and to the lock file. */
export function versionChanges(dir: string, version: string): FileChange[] {
  const charts = findCharts(dir).flatMap((chart) =>
    editText(dir, `${chart}/Chart.yaml`, (text) =>
      text.replace(/^((?:version|appVersion): *['"]?)[^\s'"]+/gm, `$1${version}`),
    ),
  );
  // Edited directly, because `npm install` would ask the registry and might change more.
  const lock = openJson<LockFile>(dir, 'package-lock.json');
  const own = Object.entries(lock?.content.packages ?? {}).filter(
    ([path]) => !/node_modules\/|^\.\./.test(path),
  );
  const packages = [...new Set(['', ...own.map(([path]) => path)])].flatMap(
    (folder) => openJson<Manifest>(dir, join(folder, 'package.json')) ?? [],
  );
  const files = [...packages, ...(lock ? [lock] : [])];
  for (const entry of [...files.map(({ content }) => content), ...own.map(([, one]) => one)]) {
    if (entry.version !== undefined) entry.version = version;
  }
  return [...charts, ...files.flatMap((file) => file.changes())];
}
