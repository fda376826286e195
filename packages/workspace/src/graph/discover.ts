import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { onceFor } from '../engine/reads.js';

/** The repository's own files with one of the names, such as `a.yaml` or `*.yaml`. */
export function filesNamed(files: readonly string[], names: readonly string[]): string[] {
  const endings = names.map((name) => (name.startsWith('*') ? name.slice(1) : `/${name}`));
  return files.filter(
    (file) =>
      (names.includes(file) || endings.some((ending) => file.endsWith(ending))) &&
      !isWithin(file, SUBMODULE_PATH) &&
      !/(?:^|\/)node_modules\//.test(file),
  );
}

export const yamlFiles = onceFor((files: readonly string[]) =>
  filesNamed(files, ['*.yaml', '*.yml']),
);
