// The objects of Flux's source-controller: where a Kustomization or a HelmRelease gets its files.
import { posix } from 'node:path';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import { printable } from '@ws-shared/system';
import ignore from 'ignore';
import type { ReaderContext } from '../reader.js';

/** The source that `flux bootstrap` and the Flux operator make for the repository itself. */
const BOOTSTRAP_SOURCE = 'flux-system';

/** What Flux leaves out of a repository that has no ignore rule of its own. YAML files only. */
const IGNORED_BY_DEFAULT = `.github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml
  cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml`;

export interface SourceReference {
  kind: string;
  name: string;
  /** The source's object, if a unit has shown it. */
  resource?: Resource;
}

/** Follows a `sourceRef` or `chartRef`, which defaults to the namespace of its holder. */
export function findSource(
  reference: unknown,
  holder: Resource,
  context: ReaderContext,
): SourceReference {
  const [kind, name] = [textAt(reference, 'kind') ?? '', textAt(reference, 'name') ?? ''];
  const namespace = textAt(reference, 'namespace') ?? holder.metadata?.namespace;
  const resource = context.find(kind, namespace, name)?.resource;
  // k3s has a HelmChart too.
  const isFluxSource = resource !== undefined && apiGroup(resource) === 'source.toolkit.fluxcd.io';
  return { kind, name, resource: isFluxSource ? resource : undefined };
}

/** Whether a unit that is not built yet may still define the source. */
export function isAwaited({ resource, name }: SourceReference, context: ReaderContext): boolean {
  return resource === undefined && name !== BOOTSTRAP_SOURCE && !context.isFinal;
}

/** A path as Flux takes it: from the source's root, which it cannot leave. */
export function pathInSource(root: string, path: string): string {
  return posix.join(root, `.${posix.resolve('/', path)}`).replace(/\/$/, '');
}

/** The folder that holds the source's files, if they are here. `path` is what is wanted from it. */
export function sourceRoot(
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
  return wanted !== '.' && context.typeOf(wanted) === 'folder' ? '.' : undefined;
}

/** The submodules that Flux does not fetch. Undefined if there are none, or if no unit shows the source. */
export function unfetchedSubmodules(
  { kind, resource }: SourceReference,
  root: string,
  context: ReaderContext,
): string[] | undefined {
  if (kind !== 'GitRepository' || !resource) return undefined;
  if (field(resource, 'spec', 'recurseSubmodules') === true) return undefined;
  const declared = context.readText(posix.join(root, '.gitmodules'));
  return declared
    ?.match(/(?<=^\s*path\s*=\s*)\S.*/gm)
    ?.map((path) => pathInSource(root, path.trim()));
}

export function describeSource({ kind, name, resource }: SourceReference): string {
  const url = textAt(resource, 'spec', 'url');
  return url ? printable(url) : `the ${kind} ${name}, which is not in this repository`;
}

/** The files below a folder that Flux's copy of the source has, by its ignore rules. */
export function filesInSource(
  { resource }: SourceReference,
  root: string,
  folder: string,
  context: ReaderContext,
): string[] {
  const files = context.filesUnder(folder);
  const above = posix
    .relative(root, folder)
    .split('/')
    .map((_, count, segments) => posix.join(root, ...segments.slice(0, count), '.sourceignore'));
  const below = files.filter((file) => posix.basename(file) === '.sourceignore');
  const rules = [...new Set([...above, ...below])]
    .map((file) => ({ folder: posix.dirname(file), text: context.readText(file) ?? '' }))
    .sort((a, b) => a.folder.length - b.folder.length)
    .concat({ folder: root, text: String(field(resource, 'spec', 'ignore') ?? '') })
    .filter(({ text }) => /^[^#\s]/m.test(text));
  if (rules.length === 0)
    rules.push({ folder: root, text: IGNORED_BY_DEFAULT.replace(/\s+/g, '\n') });

  const matchers = rules.map((rule) => ({
    prefix: rule.folder === '.' ? '' : `${rule.folder}/`,
    matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(rule.text),
  }));
  return files.filter((file) => {
    const verdicts = matchers
      .filter(({ prefix }) => file.startsWith(prefix))
      .map(({ prefix, matcher }) => matcher.test(file.slice(prefix.length)));
    return !verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored;
  });
}
