// Why a unit may give another result after a change. It compares what the unit's build would be
// given on each side, so it needs no guess about what a changed path means.
import { cached, memoized } from '@ws-shared/collections';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { foldersAbove, unitIdentity, type Unit, type Workspace } from '@ws-shared/workspace';

/** Each list has paths first, then sentences. */
export interface Reasons {
  /** Edits to its own files, and to how it is deployed. */
  edits: string[];
  /** `ws-shared.yaml`, if that has changed. */
  settings: string[];
  /** Why its inputs are not all known. */
  unknown: string[];
  /** What may have changed although both sides get the same, since git cannot tell. */
  untracked: string[];
}

export function allReasons({ edits, settings, unknown, untracked }: Reasons): string[] {
  return [...edits, ...settings, ...untracked, ...unknown];
}

/** Gives the listed paths that are a path or contain it. */
function pathFinder(paths: readonly string[]): (path: string) => string[] {
  const listed = new Set(paths);
  const found = new Map<string, string[]>();
  return (path) =>
    listed.size === 0
      ? []
      : cached(found, path, () => [...foldersAbove(path), path].filter((one) => listed.has(one)));
}

/** Every path that a unit's build reads, with the links on the way. */
function pathsRead(workspace: Workspace, unit: Unit): string[] {
  const inputs = workspace.inputs(unit);
  const { disk } = workspace.graph;
  const linked = inputs.folders.flatMap(({ path }) =>
    disk.filesUnder(path).filter(({ link }) => link),
  );
  const links = [...inputs.links, ...linked].flatMap(({ link, path }) => [path, link ?? path]);
  return [...disk.paths(inputs), ...links];
}

function whyNew(before: Workspace, { deployer, path }: Unit): string {
  if (deployer) return `${deployer.id} now deploys it`;
  const includer = before.folders.find((folder) =>
    before.graph.node(folder).edges.some((edge) => edge.path === path),
  );
  return includer === undefined
    ? 'it is now checked by itself'
    : `${includer} no longer includes it`;
}

export function reasonFinder(
  before: Workspace,
  after: Workspace,
  changed: readonly string[],
  ignored: readonly string[],
): (unit: Unit) => Reasons | undefined {
  const [changedAt, ignoredAt] = [pathFinder(changed), pathFinder(ignored)];
  const former = new Map(before.units.map((unit) => [unitIdentity(unit), unit]));
  const [earlier, later] = [before.graph.disk, after.graph.disk];
  const settings =
    before.config.text === after.config.text && !changed.includes(CONFIG_FILE) ? [] : [CONFIG_FILE];

  const filesEdited = (old: Unit, unit: Unit, paths: readonly string[]): string[] => {
    const listed = paths.flatMap(changedAt);
    if (listed.length > 0) return listed;
    if (earlier.digest(before.inputs(old)) === later.digest(after.inputs(unit))) return [];
    // git lists no input if a link on the way has changed, and is not asked between two saves.
    const unlisted = paths.filter((path) => earlier.file(path).digest !== later.file(path).digest);
    return unlisted.length > 0 ? unlisted : ['it reads other files'];
  };

  const editsTo = (unit: Unit, paths: readonly string[]): string[] => {
    const old = former.get(unitIdentity(unit));
    if (old === undefined) {
      const listed = paths.flatMap(changedAt);
      // A base that is named on the command line is a unit of neither side.
      const isNews = after.hasDeployers || before.hasDeployers || unit.deployer || !listed[0];
      return isNews && after.units.includes(unit) ? [...listed, whyNew(before, unit)] : listed;
    }
    const files = filesEdited(old, unit, [...new Set([...paths, ...pathsRead(before, old)])]);
    if (before.fingerprint(old) !== after.fingerprint(unit))
      return [...files, `${unit.deployer?.id ?? 'the way that it is deployed'} changed`];
    const leadsElsewhere = before.deployersFingerprint(old) !== after.deployersFingerprint(unit);
    return files.length === 0 && leadsElsewhere ? ['what its deployers lead to changed'] : files;
  };

  return memoized((unit: Unit) => {
    const { volatile, kustomizations, files, folders } = after.inputs(unit);
    const paths = pathsRead(after, unit);
    const unsure = volatile === undefined ? [] : [volatile];
    const isKnown = kustomizations.every(({ undetermined }) => undetermined === undefined);
    const untracked = [
      ...paths.flatMap(ignoredAt).map((path) => `git ignores ${path}, so it may have changed`),
      ...[...files, ...folders]
        .filter(({ path }) => !isWithin(path, '.'))
        .map(({ path }) => `${path} is outside the repository, so it may have changed`),
      ...(isKnown ? unsure : []),
    ];
    const reasons = {
      edits: [...new Set(editsTo(unit, paths))],
      settings,
      unknown: isKnown ? [] : unsure,
      untracked: [...new Set(untracked)],
    };
    return allReasons(reasons).length > 0 ? reasons : undefined;
  });
}
