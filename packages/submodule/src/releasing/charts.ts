import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { field, parseYamlValue, textAt } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';

const FIX =
  'Tag that version, or change it first: "npx changeset version" does so from the changesets.';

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
