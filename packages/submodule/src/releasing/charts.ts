import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { field, parseYamlValue, textAt } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { readText, type FileChange } from '@ws-shared/system';
import { openJson, type LockFile, type Manifest } from '../package-json.js';

const FIX =
  'Tag that version, or change it first: "ws-shared release" does so from a consumer, and "npx changeset version" in a clone.';

/** The chart folders of the shared repository, as `helm/<name>`. */
export function findCharts(dir: string): string[] {
  const home = join(dir, 'helm');
  return (existsSync(home) ? readdirSync(home).sort() : [])
    .map((name) => `helm/${name}`)
    .filter((chart) => existsSync(join(dir, chart, 'Chart.yaml')));
}

export function chartMismatches(root: string, dir: string, version: string): Problem[] {
  return findCharts(dir).flatMap((chart) => {
    const path = join(dir, chart, 'Chart.yaml');
    const file = relative(root, path);
    const text = readText(path, file);
    const found = String(field(parseYamlValue(text, file), 'version') ?? 'not set');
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
  const charts = findCharts(dir).flatMap((chart) => {
    const path = `${chart}/Chart.yaml`;
    const before = readFileSync(join(dir, path));
    const text = `${before}`.replace(/^((?:version|appVersion): *['"]?)[^\s'"]+/gm, `$1${version}`);
    return text === `${before}` ? [] : { path, before, after: Buffer.from(text) };
  });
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
