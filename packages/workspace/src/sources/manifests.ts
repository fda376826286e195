// Sources that are read and not built: Argo CD's directories, and single files.
import { posix } from 'node:path';
import { globPattern, isRecord, isResource, parseYaml, type Resource } from '@ws-shared/manifests';
import { Refusal, UserError, type FieldPath, type Problem } from '@ws-shared/problems';
import type { Repository } from '../repository.js';
import type { DirectorySource, ManifestSource } from '../unit.js';
import {
  missingPath,
  plainInputs,
  settled,
  type LeftOut,
  type Rendered,
  type SourceKind,
} from './source.js';

/** What findings call the input that `-` stands for. */
export const STDIN = 'stdin';
export const MANIFEST_NAME = /\.(?:ya?ml|json|jsonnet)$/;

interface Item {
  value: unknown;
  document: number;
  path: FieldPath;
}

function unwrap(item: Item): Item[] {
  const { value, document, path } = item;
  if (value === null) return [];
  if (Array.isArray(value)) {
    return value.flatMap((child, index) =>
      unwrap({ value: child, document, path: [...path, index] }),
    );
  }
  if (!isResource(value) || !value.kind.endsWith('List') || !('items' in value)) return [item];
  // The API server leaves the type out of the items of, for example, an IngressList.
  const type =
    value.kind === 'List' ? {} : { apiVersion: value.apiVersion, kind: value.kind.slice(0, -4) };
  return unwrap({ value: value.items, document, path: [...path, 'items'] }).map((child) =>
    isRecord(child.value) ? { ...child, value: { ...type, ...child.value } } : child,
  );
}

/** The documents that are not empty, with each list replaced by its items. */
export function itemsIn(documents: readonly unknown[]): Item[] {
  return documents.flatMap((value, document) => unwrap({ value, document, path: [] }));
}

async function strangerProblems(
  items: readonly Item[],
  text: string,
  file: string,
  fix: string,
): Promise<Problem[]> {
  const strangers = items.filter(({ value }) => !isResource(value));
  if (strangers.length === 0) return [];
  const lineOf = (await import('@ws-shared/manifests/positions')).lineFinder(text);
  const message = 'this is not a Kubernetes resource: it needs an apiVersion and a kind';
  return strangers.map(({ path, document }) => ({
    file,
    line: lineOf(path, document),
    message,
    fix,
  }));
}

const resourcesIn = (items: readonly Item[]): Resource[] =>
  items.map(({ value }) => value).filter(isResource);

async function readManifest(
  { path, text: given }: ManifestSource,
  repo: Repository,
  isDeployed: boolean,
): Promise<Rendered> {
  try {
    const text = given ?? repo.graph.disk.readText(path);
    const items = itemsIn(parseYaml(text, path));
    // The usual cause is that the command that wrote it failed, so it must not count as passed.
    if (items.length === 0) return { skipped: 'it is empty' };
    const fix =
      'Add them. To check chart values, pipe "ws-shared render -f <file>" into "ws-shared validate -".';
    return {
      resources: resourcesIn(items),
      problems: await strangerProblems(items, text, path, fix),
    };
  } catch (error) {
    // A path on the command line that cannot be read is a wrong argument, and no finding.
    if (!(error instanceof UserError) || !(isDeployed || error instanceof Refusal)) throw error;
    return { problems: [...error.problems] };
  }
}

export const manifest: SourceKind<ManifestSource> = {
  inputs: ({ path, text }, repo) =>
    plainInputs(repo, text === undefined ? [[path, 'resource']] : []),
  plan: (source, { repo, unit }) => ({
    leftOut: [],
    key: source,
    // What is piped in once is not worth an entry.
    isVolatile: source.text !== undefined,
    programs: [],
    render: () => readManifest(source, repo, unit.isDeployed),
  }),
};

function directoryFiles(
  { path, recurse, include, exclude }: DirectorySource,
  repo: Repository,
): string[] {
  const { disk } = repo.graph;
  const [included, excluded] = [include, exclude].map((glob) =>
    glob ? globPattern(glob) : undefined,
  );
  const isWanted = (file: string): boolean =>
    MANIFEST_NAME.test(file) && !excluded?.test(file) && included?.test(file) !== false;
  const below = (folder: string): string[] => {
    // A folder that may not be read stands for its files, so that reading it fails.
    if (disk.file(posix.join(path, folder)).obstacle === 'unreadable') return [folder];
    return disk.namesIn(posix.join(path, folder)).flatMap((name) => {
      const inner = posix.join(folder, name);
      const { type, link, isOutside } = disk.locate(posix.join(path, folder), name);
      if (type !== 'folder')
        return (type === 'file' || isOutside) && isWanted(inner) ? [inner] : [];
      return recurse && !link && name !== '.git' && name !== 'node_modules' ? below(inner) : [];
    });
  };
  return below('.')
    .map((file) => posix.join(path, file))
    .filter((file) => !repo.isIgnoredByGit(file));
}

/** Argo CD passes over a file that does not look like a manifest, and refuses a broken one. */
async function readDirectoryFile(
  file: string,
  repo: Repository,
): Promise<{ resources: Resource[]; problems: readonly Problem[] }> {
  const searchable = repo.disk.text(file);
  const nothing = { resources: [], problems: [] };
  if (searchable.includes('+argocd:skip-file-rendering')) return nothing;
  const looksLikeOne = ['apiVersion:', 'kind:', 'metadata:'].every((key) =>
    searchable.includes(key),
  );
  try {
    const items = itemsIn(repo.disk.documents(file, 'last-key-wins'));
    if (!looksLikeOne && !isResource(items[0]?.value)) return nothing;
    const fix = 'Add them, or keep the file out with directory.exclude.';
    return {
      resources: resourcesIn(items),
      problems: await strangerProblems(items, searchable, file, fix),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A file that is too large or may not be read could be a manifest.
    const isUnread = repo.graph.disk.file(file).bytes === undefined;
    return looksLikeOne || isUnread || file.endsWith('.json')
      ? { resources: [], problems: error.problems }
      : nothing;
  }
}

export const directory: SourceKind<DirectorySource> = {
  inputs: (source, repo) => ({
    ...plainInputs(
      repo,
      directoryFiles(source, repo).map((file) => [file, 'resource']),
    ),
    listed: [{ path: source.path, recurse: source.recurse === true }],
  }),

  plan(source, context) {
    const { repo, inputs } = context;
    const missing = missingPath(context, source.path, 'path');
    if (missing.length > 0) return settled({ problems: missing });
    const files = inputs.files.map(({ path }) => path);
    const leftOut = files
      .filter((file) => file.endsWith('.jsonnet'))
      .map((file): LeftOut => ({
        cause: 'generator',
        reason: `${file} is jsonnet, which is not evaluated`,
        mention: { file, field: [] },
      }));
    const render = async (): Promise<Rendered> => {
      const plain = files.filter((file) => !file.endsWith('.jsonnet'));
      const parts = await Promise.all(plain.map((file) => readDirectoryFile(file, repo)));
      const problems = parts.flatMap((part) => part.problems);
      return problems.length > 0
        ? { problems }
        : { resources: parts.flatMap((part) => part.resources) };
    };
    return { leftOut, key: source, programs: [], render };
  },
};
