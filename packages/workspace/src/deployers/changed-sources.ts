// The working tree stands in for every revision, so no build shows a slip in a URL or a revision.
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import type { Repository } from '../repository.js';
import { knownRepositories, normaliseUrl } from './repositories.js';
import { fluxRevision, isKnownRevision } from './revisions.js';

/** The fields of an object that name a git repository and a revision in it. */
interface GitFields {
  url: FieldPath;
  revision?: FieldPath;
}

/** A template, a variable or a range of versions names nothing that can be looked up. */
const OPEN_URL = /\{\{|\$\{|^oci:|^ENC\[/;
const OPEN_REVISION = /[{*<>=^~| ]|\.x\b|^ENC\[|^refs\/(?:pull|merge-requests)\//;

function argoFields(holder: unknown, at: FieldPath): GitFields[] {
  const inner = (key: string): GitFields[] => argoFields(field(holder, key), [...at, key]);
  const items = (key: string): GitFields[] =>
    listAt(holder, key).flatMap((item, index) => argoFields(item, [...at, key, index]));
  if (entriesAt(holder).length === 0 || field(holder, 'chart')) return [];
  if (textAt(holder, 'repoURL') !== undefined) {
    const key = at.at(-1) === 'git' ? 'revision' : 'targetRevision';
    return [{ url: [...at, 'repoURL'], revision: [...at, key] }];
  }
  return [
    ...['source', 'sourceHydrator', 'drySource', 'template', 'spec'].flatMap(inner),
    ...['git', 'matrix', 'merge'].flatMap(inner),
    ...['sources', 'generators'].flatMap(items),
  ];
}

function gitFields({ apiVersion, kind, spec }: Resource): GitFields[] {
  if (apiVersion.startsWith('argoproj.io/') && kind.startsWith('Application'))
    return argoFields(spec, ['spec']);
  if (
    kind === 'FluxInstance' &&
    [undefined, 'GitRepository'].includes(textAt(spec, 'sync', 'kind'))
  )
    return [{ url: ['spec', 'sync', 'url'], revision: ['spec', 'sync', 'ref'] }];
  if (kind !== 'GitRepository') return [];
  const { key } = fluxRevision(spec);
  const isNamed = key !== undefined && key !== 'semver';
  return [{ url: ['spec', 'url'], revision: isNamed ? ['spec', 'ref', key] : undefined }];
}

function gitSources(
  resource: Resource,
): { at: GitFields; url: string; address: string; revision: string }[] {
  return gitFields(resource).flatMap((at) => {
    const url = textAt(resource, ...at.url);
    if (url === undefined || OPEN_URL.test(url)) return [];
    const revision = String((at.revision && field(resource, ...at.revision)) || 'HEAD');
    return { at, url, address: normaliseUrl(url), revision };
  });
}

/** The git URLs and revisions in `objects` that are not in `before`, and that the clone does not know. */
export async function unknownSources<Subject extends { resource: Resource }>(
  repo: Repository,
  objects: readonly Subject[],
  before: Iterable<Resource>,
): Promise<{ subject: Subject; path: FieldPath; message: string }[]> {
  const unchanged = new Set(before);
  const written = objects
    .filter(({ resource }) => !unchanged.has(resource))
    .flatMap((subject) => gitSources(subject.resource).map((source) => ({ subject, ...source })));
  const earlier = written.length > 0 ? [...unchanged].flatMap(gitSources) : [];
  const addresses = new Set(earlier.map(({ address }) => address));
  const pairs = new Set(earlier.map(({ address, revision }) => `${address} ${revision}`));
  const changed = written.filter(({ address, revision }) => !pairs.has(`${address} ${revision}`));
  if (changed.length === 0) return [];

  const known = await knownRepositories(repo);
  const found = [];
  for (const { subject, at, url, address, revision } of changed) {
    if (!known.has(address) && !addresses.has(address)) {
      const message = `${printable(url)} is no remote of this clone, and no deployer named it before`;
      found.push({ subject, path: at.url, message });
    } else if (known.get(address) === '.' && at.revision && !OPEN_REVISION.test(revision)) {
      if (await isKnownRevision(repo, revision)) continue;
      const message = `this clone has no branch, tag or commit ${printable(revision)}`;
      found.push({ subject, path: at.revision, message });
    }
  }
  return found;
}
