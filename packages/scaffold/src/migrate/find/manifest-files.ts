import { posix, resolve } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { parseYaml } from '@ws-shared/manifests';
import { UsageError } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';
import { filesNamed, ignoreMatcher, yamlFiles, type Workspace } from '@ws-shared/workspace';

function refuse(file: string, message: string, fix = 'Check the path.'): never {
  throw new UsageError({ file, message, fix });
}

/** The manifests at or below the paths, and those that the overlays there include. */
export function manifestFiles(
  { graph, repo, config }: Workspace,
  folders: readonly string[],
  paths: readonly string[],
): string[] {
  const inputs = folders.flatMap((folder) => graph.node(folder).inputs);
  const others = new Set(inputs.filter(({ role }) => role !== 'resource').map(({ path }) => path));
  const resources = new Set(
    inputs.filter(({ role }) => role === 'resource').map(({ path }) => path),
  );
  const charts = filesNamed(repo.files, ['Chart.yaml']).map(posix.dirname);
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);

  const under = (start: string): string[] => [
    ...yamlFiles(repo.files).filter(
      (file) =>
        isWithin(file, start) &&
        graph.disk.locate('.', file).link === undefined &&
        !charts.some((chart) => isWithin(file, posix.join(chart, 'templates'))),
    ),
    ...(graph.has(start) ? [start] : [])
      .concat(folders.filter((folder) => isWithin(folder, start) && !isIgnored(folder)))
      .flatMap((folder) => graph.inputsOf(folder).files.map(({ path }) => path))
      .filter((file) => resources.has(file)),
  ];

  const files = (paths.length > 0 ? paths : [graph.root]).flatMap((given) => {
    const { path, type } = graph.disk.locate('.', resolve(given));
    if (type === 'missing') refuse(given, 'does not exist');
    if (!isWithin(path, '.')) refuse(given, 'is outside the repository');
    if (type === 'folder') {
      return under(path).filter(
        (file) => !others.has(file) && (isIgnored(path) || !isIgnored(file)),
      );
    }
    if (others.has(path)) {
      refuse(
        path,
        'is not a manifest',
        'Name the manifest that holds the Ingress, or its overlay.',
      );
    }
    // A file that was asked for by name is not passed over for a syntax error.
    parseYaml(readText(graph.disk.absolute(path), path), path);
    return path;
  });
  return [...new Set(files)].sort();
}

/** The kustomizations at or below the paths. */
export function chosenFolders(
  { graph, config }: Workspace,
  folders: readonly string[],
  paths: readonly string[],
): string[] {
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const starts =
    paths.length > 0 ? paths.map((given) => graph.disk.locate('.', resolve(given)).path) : ['.'];
  return folders.filter((folder) =>
    starts.some((start) => isWithin(folder, start) && (isIgnored(start) || !isIgnored(folder))),
  );
}
