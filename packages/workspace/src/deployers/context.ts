import { posix } from 'node:path';
import { groupBy, memoized } from '@ws-shared/collections';
import { isWithin } from '@ws-shared/layout';
import { isResource, type Resource } from '@ws-shared/manifests';
import { textsInYaml } from '@ws-shared/system/secrets/objects';
import type { Builds } from '../builds/builds.js';
import { noteVolatile } from '../engine/reads.js';
import type { Repository } from '../repository.js';
import type { KustomizeSource, Unit, UnitObject } from '../unit.js';
import { readData } from './data.js';
import { mutatesKustomizations } from './flux/mutation.js';
import type { ReaderContext } from './reader.js';
import type { FindRepository } from './repositories.js';
import { pinnedPathReason } from './revisions.js';

/** What all the deployers of one cluster are shown in one round. */
export interface ClusterView {
  /** By kind. */
  objects: ReadonlyMap<string, UnitObject[]>;
  argoBuildOptions: () => KustomizeSource['options'];
}

export interface Reads {
  paths: Set<string>;
  units: Set<string>;
  /** The values of the Secrets among them. One may be a values file, so each text in it is listed too. */
  secrets: string[];
}

/** Many deployers read one ConfigMap, and all get one object, so that it is decoded once. */
const withMetadata = memoized((whole: Resource) =>
  memoized(({ metadata }: Resource): Resource => ({ ...whole, metadata })),
);

const byName = memoized((objects: readonly UnitObject[]) =>
  groupBy(objects, ({ resource }) => resource.metadata?.name),
);

function filesUnder({ graph, files, isIgnoredByGit }: Repository, folder: string): string[] {
  const listed = files.filter((file) => isWithin(file, folder));
  // git lists nothing for a mapped checkout, and one entry for a submodule or a link.
  return (listed.length > 0 ? listed : [folder])
    .flatMap((path) => {
      const { type, path: real } = graph.disk.at(path);
      // Flux and a git generator both list a link to nothing, and then fail to read it.
      const isListed = type === 'file' || (type === 'missing' && graph.disk.isDanglingLink(path));
      if (type !== 'folder') return isListed && path !== folder ? [path] : [];
      return graph.disk
        .filesUnder(real)
        .filter((found) => found.type === 'file')
        .map((found) => posix.join(path, (found.link ?? found.path).slice(real.length)));
    })
    .filter((file) => !isIgnoredByGit(file))
    .sort();
}

/** What a reader may ask of the repository. Each path and unit that it asks about is added to `reads`. */
export function readerContext(
  {
    repo,
    builds,
    findRepository,
  }: { repo: Repository; builds: Builds; findRepository: FindRepository },
  view: ClusterView,
  { parent, isFinal, reads }: { parent: Unit; isFinal: boolean; reads: Reads },
): ReaderContext {
  const { disk } = repo.graph;
  const typeOf = (path: string): ReturnType<ReaderContext['typeOf']> => {
    const { type } = disk.at(path);
    // A folder is not recorded here, since it is among the inputs of the unit that is built from it.
    if (type !== 'folder') reads.paths.add(path);
    return type;
  };
  const noted = (object: UnitObject): UnitObject => {
    reads.units.add(object.unit);
    return object;
  };
  return {
    parent,
    isFinal,
    signal: repo.options.signal,
    get argoBuildOptions() {
      return view.argoBuildOptions();
    },
    list: (kind) => (view.objects.get(kind) ?? []).map(noted),
    find(kind, namespace, name) {
      const named = byName(view.objects.get(kind) ?? []).get(name) ?? [];
      const own = named.toSorted(
        (a, b) => Number(b.unit === parent.id) - Number(a.unit === parent.id),
      );
      const found =
        own.find(({ resource }) => resource.metadata?.namespace === namespace) ??
        own.find(
          ({ resource }) => namespace === undefined || resource.metadata?.namespace === undefined,
        );
      return found && noted(found);
    },
    async whole({ unit, resource }): Promise<Resource> {
      if (resource.kind !== 'ConfigMap' && resource.kind !== 'Secret') return resource;
      const found = await builds.objects.withData(builds.unit(unit), resource);
      // A generator hands on only the names and addresses in Argo CD's own Secrets.
      if (found?.kind === 'Secret' && !found.metadata?.labels?.['argocd.argoproj.io/secret-type']) {
        for (const value of Object.values(readData(found))) {
          if (value !== null) reads.secrets.push(value, ...textsInYaml(value));
        }
      }
      return isResource(found) ? withMetadata(found)(resource) : resource;
    },
    repository: findRepository,
    async pinnedPathReason(root, revision, path) {
      const reason = await pinnedPathReason(repo, root, revision, path);
      if (reason !== undefined) reads.paths.add(path);
      return reason;
    },
    mutatesKustomizations: () => mutatesKustomizations(repo),
    typeOf,
    filesUnder(folder) {
      reads.paths.add(folder);
      return filesUnder(repo, folder);
    },
    readText: (file) => (typeOf(file) === 'file' ? disk.readText(file) : undefined),
    remember: (name, text, work) => repo.engine.query(name, text, work),
    async rememberRendered(key, render) {
      try {
        const helm = await disk.observer.ask('version', 'helm');
        return await repo.engine.query('templates', [helm, key], render);
      } catch (error) {
        noteVolatile();
        throw error;
      }
    },
  };
}
