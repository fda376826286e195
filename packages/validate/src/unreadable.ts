// Files that are named like manifests and hold no text. Argo CD and our search for deployers both
// pass over them, so without this list their objects would vanish from a run that passes.
import { posix } from 'node:path';
import { isWithin, mayHoldManifests } from '@ws-shared/layout';
import { UserError } from '@ws-shared/problems';
import { ignoreMatcher, yamlAndJsonFiles, type Workspace } from '@ws-shared/workspace';

/** A file that cannot be opened has the empty text. */
const EMPTY_OR_BINARY = /^$|\0/;

function whyUnreadable({ graph: { disk } }: Workspace, file: string): string | undefined {
  if (disk.isDanglingLink(file)) return 'it is a symbolic link to nothing';
  if (disk.file(file).bytes === undefined) return undefined;
  try {
    disk.readText(file);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return 'it is not text, and may be encrypted';
  }
}

/** It leaves out the inputs of kustomize and Helm, which fail on such a file if they need its text. */
export function unreadableFiles(workspace: Workspace): { path: string; reason: string }[] {
  const { repo, units, config } = workspace;
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const directories = units.filter(({ source }) => source.kind === 'directory');
  const mayBeRead = (file: string): boolean =>
    mayHoldManifests(file) ||
    posix.basename(file).startsWith('.argocd-source') ||
    directories.some(({ path }) => isWithin(file, path));
  const suspects = yamlAndJsonFiles(repo.files)
    .filter((file) => mayBeRead(file) && !isIgnored(file))
    .filter(repo.disk.matcher(EMPTY_OR_BINARY))
    .flatMap((path) => {
      const reason = whyUnreadable(workspace, path);
      return reason === undefined ? [] : { path, reason };
    });
  if (suspects.length === 0) return [];
  const built = units.filter(({ source }) => source.kind !== 'directory');
  const inputs = new Set(built.flatMap((unit) => repo.disk.paths(workspace.inputs(unit))));
  return suspects.filter(({ path }) => !inputs.has(path));
}
