// The objects of Flux's source-controller: where a Kustomization or a HelmRelease gets its files.
import { posix } from 'node:path';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import { printable } from '@ws-shared/system';
import { foldersAbove } from '../../repository.js';
import type { Artifact } from '../../unit.js';
import type { ReaderContext } from '../reader.js';
import { artifactNamed, findOriginal } from './artifact-generator.js';

/** The source that `flux bootstrap` and the Flux operator make for the repository itself. */
const BOOTSTRAP_SOURCE = 'flux-system';

export interface SourceReference {
  kind: string;
  name: string;
  /** The source's object, if a unit has shown it. */
  resource?: Resource;
  /** The ArtifactGenerator that makes the source. */
  generator?: Resource;
}

/** Where a path of a source is in the working tree. */
export interface Located {
  /** The source that holds the files, which for an ExternalArtifact is another. */
  source: SourceReference;
  path: string;
  artifact: Artifact;
  /** The artifact is made from git, so what it leaves out is known. */
  isFromGit: boolean;
  doubt?: string;
}

/** k3s has a HelmChart too. */
function isFluxSource(resource: Resource | undefined): boolean {
  return resource !== undefined && apiGroup(resource) === 'source.toolkit.fluxcd.io';
}

/** Follows a `sourceRef` or `chartRef`, which defaults to the namespace of its holder. */
export function findSource(
  reference: unknown,
  holder: Resource,
  context: ReaderContext,
): SourceReference {
  const [kind, name] = [textAt(reference, 'kind') ?? '', textAt(reference, 'name') ?? ''];
  const namespace = textAt(reference, 'namespace') ?? holder.metadata?.namespace;
  if (kind === 'ExternalArtifact') {
    const generator = context
      .list('ArtifactGenerator')
      .map((one) => one.resource)
      .find((one) => one.metadata?.namespace === namespace && artifactNamed(one, name));
    return { kind, name, generator };
  }
  const resource = context.find(kind, namespace, name)?.resource;
  return { kind, name, resource: isFluxSource(resource) ? resource : undefined };
}

/** Whether a unit that is not built yet may still define the source. */
export function isAwaited(
  { resource, generator, name }: SourceReference,
  context: ReaderContext,
): boolean {
  return (resource ?? generator) === undefined && name !== BOOTSTRAP_SOURCE && !context.isFinal;
}

/** A path as Flux takes it: from the source's root, which it cannot leave. */
export function pathInSource(root: string, path: string): string {
  return posix.join(root, `.${posix.resolve('/', path)}`).replace(/\/$/, '');
}

/** The folder that holds the source's files, if they are here. `path` is what is wanted from it. */
function sourceRoot(
  { kind, name, resource }: SourceReference,
  path: string,
  context: ReaderContext,
): string | undefined {
  const wanted = pathInSource('.', path);
  const url = textAt(resource, 'spec', 'url');
  if (kind === 'GitRepository' && url !== undefined) {
    const isIncluded = listAt(resource, 'spec', 'include').some((item) => {
      const target = textAt(item, 'toPath') ?? textAt(item, 'repository', 'name') ?? '';
      return `${wanted}/`.startsWith(`${pathInSource('.', target)}/`);
    });
    return isIncluded ? undefined : context.repository(url, [wanted]);
  }
  if (kind === 'GitRepository' && name === BOOTSTRAP_SOURCE) return '.';
  // An artifact that CI packs from this repository, or a source that was made by hand.
  if (wanted === '.') return undefined;
  // CI often packs one folder, which then holds the deployer too. A path of one step proves too little.
  const isTelling = name === BOOTSTRAP_SOURCE || wanted.includes('/');
  return ['.', ...(isTelling ? foldersAbove(context.parent.path) : [])].find(
    (folder) => context.typeOf(posix.join(folder, wanted)) === 'folder',
  );
}

/** Undefined if the source's files are not here. */
export function locate(
  source: SourceReference,
  path: string,
  context: ReaderContext,
): Located | undefined {
  const { kind, name, resource, generator } = source;
  if (generator) {
    const original = findOriginal(generator, name, pathInSource('.', path));
    const from = original && findSource(original.source, generator, context);
    // Generators may copy from each other without end, so only one is followed.
    const found = original && from && !from.generator && locate(from, original.path, context);
    if (!found) return undefined;
    const copied = original.copied?.map((folder) => pathInSource(found.artifact.root, folder));
    const doubt = `the ArtifactGenerator ${generator.metadata?.name} filters or rearranges its files`;
    return { ...found, artifact: { ...found.artifact, copied }, ...(!copied && { doubt }) };
  }
  const root = kind === 'HelmRepository' ? undefined : sourceRoot(source, path, context);
  if (root === undefined) return undefined;
  const sparse = listAt(resource, 'spec', 'sparseCheckout').map((folder) =>
    posix.resolve('/', String(folder)).slice(1),
  );
  const artifact = {
    root,
    // A FluxInstance stands in for its source, to which its patches may add rules.
    ignore: isFluxSource(resource) ? (textAt(resource, 'spec', 'ignore') ?? '') : undefined,
    sparseCheckout: sparse.length > 0 ? sparse : undefined,
  };
  const isFromGit =
    kind === 'GitRepository' && (resource !== undefined || name === BOOTSTRAP_SOURCE);
  return { source, path: pathInSource(root, path), artifact, isFromGit };
}

/** The submodules that Flux does not fetch. Undefined if there are none, or if no unit shows the source. */
export function unfetchedSubmodules(
  { source: { kind, resource }, artifact: { root } }: Located,
  context: ReaderContext,
): string[] | undefined {
  if (kind !== 'GitRepository' || !resource) return undefined;
  if (field(resource, 'spec', 'recurseSubmodules') === true) return undefined;
  const declared = context.readText(posix.join(root, '.gitmodules'));
  return declared
    ?.match(/(?<=^\s*path\s*=\s*)\S.*/gm)
    ?.map((path) => pathInSource(root, path.trim()));
}

export function describeSource({ kind, name, resource, generator }: SourceReference): string {
  if (generator)
    return `the ArtifactGenerator ${generator.metadata?.name}, whose copies were not followed`;
  const url = textAt(resource, 'spec', 'url');
  return url ? printable(url) : `the ${kind} ${name}, which is not in this repository`;
}
