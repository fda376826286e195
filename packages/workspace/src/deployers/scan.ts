// What the repository's files say about deployers before anything is built.
import { isResource, listAt, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { redact } from '@ws-shared/system';
import { filesNamed } from '../graph/discover.js';
import type { Repository } from '../repository.js';
import { itemsIn } from '../sources/manifests.js';
import { fixedPart } from './reader.js';
import { DEPLOYER_TEXT, isRelease, readerFor } from './readers.js';

/** A file with at least one deployer. */
export interface DeployerFile {
  file: string;
  /** It holds Helm releases and no other deployer. */
  hasOnlyReleases: boolean;
  /** It does not parse, so what it deploys is not known. */
  isBroken?: boolean;
  /** The paths that its deployers name, up to any wildcard or template, with their repositories. */
  targets: { url?: string; path: string }[];
}

const GIT_REPOSITORY_TEXT = /\bGitRepository\b/;
const MANIFEST_FILES = ['*.yaml', '*.yml', '*.json'];

/** Argo CD writes a `repoURL` beside the paths, in sources and in generators. */
function argoTargets(value: unknown): DeployerFile['targets'] {
  if (typeof value !== 'object' || value === null) return [];
  const url = textAt(value, 'repoURL');
  const holders = [value, ...listAt(value, 'directories'), ...listAt(value, 'files')];
  const paths = url === undefined ? [] : holders.flatMap((holder) => textAt(holder, 'path') ?? []);
  const sources = listAt(value, 'sources');
  const valueFiles = sources
    .flatMap((source) => listAt(source, 'helm', 'valueFiles'))
    .flatMap((file) => {
      const [, ref, path] = /^\$([\w-]+)\/(.*)/.exec(String(file)) ?? [];
      const source = sources.find((one) => textAt(one, 'ref') === ref);
      return path && source ? [{ url: textAt(source, 'repoURL'), path }] : [];
    });
  return [
    ...paths.map((path) => ({ url, path })),
    ...valueFiles,
    ...Object.values(value).flatMap(argoTargets),
  ];
}

function readObjects({ graph }: Repository, file: string): Resource[] | undefined {
  try {
    const documents = parseYaml(graph.disk.readText(file), file, 'last-key-wins');
    return itemsIn(documents)
      .map(({ value }) => value)
      .filter(isResource);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function describeFiles(repo: Repository, files: readonly string[]): DeployerFile[] {
  const objects = files.map((file) => readObjects(repo, file));
  const urls = new Map(
    objects
      .flatMap((list) => list ?? [])
      .filter(({ kind }) => kind === 'GitRepository')
      .map((one) => [one.metadata?.name, textAt(one, 'spec', 'url')]),
  );
  const targetsOf = ({ kind, spec }: Resource): DeployerFile['targets'] =>
    kind === 'Kustomization'
      ? [{ url: urls.get(textAt(spec, 'sourceRef', 'name')), path: textAt(spec, 'path') ?? '.' }]
      : kind === 'FluxInstance' && textAt(spec, 'sync', 'url')
        ? [{ url: textAt(spec, 'sync', 'url'), path: textAt(spec, 'sync', 'path') ?? '.' }]
        : argoTargets(spec);
  return files.flatMap((file, index) => {
    const deployers = objects[index]?.filter(readerFor);
    // A broken deployer must be reported, not passed over. A template for another tool is none.
    const text = repo.contents.text(file);
    const isBroken =
      !deployers &&
      /^kind: *(?:Application|Kustomization|HelmRelease)/m.test(text) &&
      !/\{[{%]/.test(text);
    if (isBroken)
      return [{ file, isBroken, hasOnlyReleases: /^kind: *Helm/m.test(text), targets: [] }];
    if (!deployers?.length) return [];
    const targets = deployers
      .flatMap(targetsOf)
      // This list is cached, and an address may hold a password.
      .map(({ url, path }) => ({ url: url && redact(url), path: fixedPart(path) }));
    return [{ file, hasOnlyReleases: deployers.every(({ kind }) => isRelease(kind)), targets }];
  });
}

export async function scanForDeployers(repo: Repository): Promise<DeployerFile[]> {
  const { contents, store } = repo;
  const all = filesNamed(repo.files, MANIFEST_FILES).filter(
    (file) => !/(?:^|\/)package-lock\.json$/.test(file),
  );
  const mayDeploy = contents.matcher(DEPLOYER_TEXT);
  if (!all.some(mayDeploy)) return [];
  const namesRepository = contents.matcher(GIT_REPOSITORY_TEXT);
  const files = all.filter((file) => mayDeploy(file) || namesRepository(file));
  return store.remember(['deployers', contents.digestOfFiles(files)], () =>
    describeFiles(repo, files),
  );
}
