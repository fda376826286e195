import { posix } from 'node:path';
import { memoized } from '@ws-shared/collections';
import { KUSTOMIZATION_FILES, SUBMODULE_PATH } from '@ws-shared/layout';

const NOT_OUR_OWN = new RegExp(`^${SUBMODULE_PATH}/|(?:^|/)node_modules/`);

/** The repository's own files with one of the names, such as `a.yaml` or `*.yaml`. */
export function filesNamed(files: readonly string[], names: readonly string[]): string[] {
  const endings = names.map((name) => name.replaceAll('.', '\\.').replace(/^(?!\*)/, '(?:^|/)'));
  const named = new RegExp(`(?:${endings.join('|').replaceAll('*', '')})$`);
  return files.filter((file) => named.test(file) && !NOT_OUR_OWN.test(file));
}

export const yamlFiles = memoized((files: readonly string[]) =>
  filesNamed(files, ['*.yaml', '*.yml']),
);

export const yamlAndJsonFiles = memoized((files: readonly string[]) =>
  filesNamed(files, ['*.yaml', '*.yml', '*.json']),
);

/** The folders in which a file is named like a kustomization, sorted. */
export const kustomizationFolders = memoized((files: readonly string[]) =>
  [...new Set(filesNamed(files, KUSTOMIZATION_FILES).map(posix.dirname))].sort(),
);
