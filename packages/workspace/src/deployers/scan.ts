// What the repository's files say about deployers before anything is built.
import { isResource, listAt, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { redact } from '@ws-shared/system';
import { yamlAndJsonFiles } from '../graph/discover.js';
import type { Repository } from '../repository.js';
import { itemsIn } from '../sources/manifests.js';
import { fixedPart } from './reader.js';
import { DEPLOYER_TEXT, isRelease, readerFor } from './readers.js';

/** A file that holds a deployer, or may hold one. */
export interface DeployerFile {
  file: string;
  /** It holds Helm releases and no other deployer. */
  hasOnlyReleases: boolean;
  /**
   * Why its deployers are not known: it does not parse, it parses only once another tool has filled
   * it in, or it is too large or may not be read, and so need not hold any.
   */
  flaw?: 'broken' | 'template' | 'unreadable';
  /** The paths that its deployers name, up to any wildcard or template, with their repositories. */
  targets: { url?: string; path: string }[];
}

const GIT_REPOSITORY_TEXT = /\bGitRepository\b/;
const DEPLOYER_KIND =
  /^[^\w#\n]{0,4}kind["']?\s*:\s*["']?(?:Application|Kustomization|HelmRelease|HelmChart|FluxInstance|ResourceSet\b)/m;
const TEMPLATE_TAG = /\{\{[^]*?\}\}|\{%[^]*?%\}|\{#[^]*?#\}/g;
/** An ApplicationSet has braces of its own, so only these show that Helm or Jinja fills it in. */
const FOREIGN_TAG = /\{%|\{\{[^}]*\.(?:Values|Release)\b|\{\{-? *["`]\{\{/;
const NO_TEXT = /^$/;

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

/** What the scan needs of a deployer or a GitRepository. */
interface Source extends Pick<DeployerFile, 'targets'> {
  kind: string;
  name?: string;
  url?: string;
  /** The name of the GitRepository that a Kustomization's path is in. */
  sourceName?: string;
}

function asSource({ kind, metadata, spec }: Resource): Source {
  const source = { kind, name: metadata?.name, url: textAt(spec, 'url') };
  if (kind === 'Kustomization') {
    const targets = [{ path: textAt(spec, 'path') ?? '.' }];
    return { ...source, targets, sourceName: textAt(spec, 'sourceRef', 'name') };
  }
  const url = kind === 'FluxInstance' ? textAt(spec, 'sync', 'url') : undefined;
  const targets = url ? [{ url, path: textAt(spec, 'sync', 'path') ?? '.' }] : argoTargets(spec);
  return { ...source, targets };
}

function readObjects(parse: () => unknown[]): Resource[] | undefined {
  try {
    return itemsIn(parse())
      .map(({ value }) => value)
      .filter(isResource);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Whether only the tags of a template keep a file from parsing. */
function isTemplate({ disk, graph }: Repository, file: string): boolean {
  const text = disk.text(file);
  if (/\bkind\W+ApplicationSet\b/.test(text) && !FOREIGN_TAG.test(text)) return false;
  const filledIn = (): string =>
    graph.disk
      .readText(file)
      .replace(TEMPLATE_TAG, 'TAG')
      .replace(/^(?: *TAG)+ *\r?$/gm, '');
  return readObjects(() => parseYaml(filledIn(), file, 'last-key-wins')) !== undefined;
}

/** The objects of a file that say what is deployed from where. Null if it does not parse. */
function sourcesIn({ disk }: Repository, file: string): Source[] | null {
  const objects = readObjects(() => disk.documents(file, 'last-key-wins'));
  const sources = objects?.filter((one) => one.kind === 'GitRepository' || readerFor(one));
  return sources?.map(asSource) ?? null;
}

async function describeFiles(repo: Repository, files: readonly string[]): Promise<DeployerFile[]> {
  const read = (file: string): Source[] | null => sourcesIn(repo, file);
  const answers = await repo.queryEach('deployers', [], files, read);
  const objects = files.map((file) => answers.get(file)?.value);
  const urls = new Map(
    objects
      .flatMap((list) => list ?? [])
      .filter(({ kind }) => kind === 'GitRepository')
      .map(({ name, url }) => [name, url]),
  );
  const targetsOf = ({ targets, sourceName }: Source): DeployerFile['targets'] =>
    sourceName === undefined
      ? targets
      : targets.map(({ path }) => ({ url: urls.get(sourceName), path }));
  return files.flatMap((file, index): DeployerFile[] => {
    const deployers = objects[index]?.filter(({ kind }) => kind !== 'GitRepository');
    const text = deployers ? '' : repo.disk.text(file);
    if (DEPLOYER_TEXT.test(text) && DEPLOYER_KIND.test(text)) {
      const flaw = isTemplate(repo, file) ? 'template' : 'broken';
      return [{ file, flaw, hasOnlyReleases: /^kind: *Helm/m.test(text), targets: [] }];
    }
    if (!deployers?.length) return [];
    const targets = deployers
      .flatMap(targetsOf)
      // A guess about an address is shown, and the address may hold a password.
      .map(({ url, path }) => ({ url: url && redact(url), path: fixedPart(path) }));
    return [{ file, hasOnlyReleases: deployers.every(({ kind }) => isRelease(kind)), targets }];
  });
}

export async function scanForDeployers(repo: Repository): Promise<DeployerFile[]> {
  const { disk, graph } = repo;
  const all = yamlAndJsonFiles(repo.files).filter(
    (file) => !/(?:^|\/)package-lock\.json$/.test(file),
  );
  const mayDeploy = disk.matcher(DEPLOYER_TEXT);
  const unreadable = all
    .filter(disk.matcher(NO_TEXT))
    .filter((file) => graph.disk.file(file).type === 'file' && !graph.disk.file(file).bytes)
    .map((file): DeployerFile => ({
      file,
      flaw: 'unreadable',
      hasOnlyReleases: true,
      targets: [],
    }));
  if (!all.some(mayDeploy)) return unreadable;
  const namesRepository = disk.matcher(GIT_REPOSITORY_TEXT);
  const files = all.filter((file) => mayDeploy(file) || namesRepository(file));
  const described = await describeFiles(repo, files);
  return [...described, ...unreadable];
}
