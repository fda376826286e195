import { existsSync, readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import type { Workspace } from '@ws-shared/workspace';

/** What planners read: a part of Nx's `Tree`. Paths are relative to `root`, with forward slashes. */
export interface FileTree {
  readonly root: string;
  /** The workspace that gives the files, if they may differ from those on disk. */
  readonly workspace?: Workspace;
  read(path: string): Buffer | null;
  exists(path: string): boolean;
  isFile(path: string): boolean;
  children(folder: string): string[];
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function diskTree(root: string): FileTree {
  return {
    root,
    exists: (path) => existsSync(join(root, path)),
    isFile: (path) => statOf(join(root, path))?.isFile() ?? false,
    children(folder) {
      try {
        return readdirSync(join(root, folder));
      } catch {
        return [];
      }
    },
    read(file) {
      const stats = statOf(join(root, file));
      if (!stats?.isFile()) return null;
      if (stats.size > MAX_FILE_BYTES) {
        const message = `is larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MiB`;
        throw new Refusal({ file, message, fix: 'Split it into smaller files.' });
      }
      try {
        return readFileSync(join(root, file));
      } catch {
        throw new Refusal({ file, message: 'may not be read', fix: 'Check its permissions.' });
      }
    },
  };
}

/** A workspace's files, which may be those of another shared version. */
export function workspaceTree(workspace: Workspace): FileTree {
  const {
    root,
    graph: { disk },
  } = workspace;
  return {
    root,
    workspace,
    exists: (path) => disk.at(path).type !== 'missing',
    isFile: (path) => disk.at(path).type === 'file',
    children: (folder) => [...disk.namesIn(folder)],
    // Where a file gives no bytes, reading it from the disk refuses with the reason.
    read: (file) => disk.file(file).bytes ?? diskTree(root).read(file),
  };
}
