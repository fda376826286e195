// The one way in which kustomize and Helm get a repository's files.
import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, parse, posix } from 'node:path';
import { tempFolder } from '@ws-shared/system';
import { noteVolatile } from '../engine/reads.js';
import type { Disk } from '../graph/disk.js';
import type { Inputs } from '../graph/index.js';
import { foldersAbove } from '../repository.js';
import { orNothing } from './on-disk.js';

/** A build's files in a folder that a program can read. */
export interface LaidOut {
  /** What stands for the repository's root. */
  root: string;
  /** Where a path from the root is. */
  at(path: string): string;
}

/** A plugin, or a key that we do not know, may read any file. */
function readsUnknownFiles({ plugins, kustomizations }: Inputs): boolean {
  return plugins.length > 0 || kustomizations.some(({ undetermined }) => undetermined);
}

function everyPath(disk: Disk, folder = '.'): string[] {
  return disk.namesIn(folder).flatMap((name) => {
    if (name === '.git' || name === 'node_modules') return [];
    const path = posix.join(folder, name);
    const { type, link } = disk.at(path);
    return type === 'folder' && link === undefined ? everyPath(disk, path) : path;
  });
}

/** The whole path is kept, so that inputs outside the root are where they are expected. */
function writeCopy(disk: Disk, inputs: Inputs, scratch: string): LaidOut {
  const root = join(scratch, disk.root.slice(parse(disk.root).root.length));
  const at = (path: string): string => join(root, path);
  const named = [...disk.paths(inputs), ...inputs.links.flatMap(({ link }) => link ?? [])];
  const found = [...named, ...(readsUnknownFiles(inputs) ? everyPath(disk) : [])].map((path) =>
    disk.at(path),
  );
  const inCharts = inputs.folders.flatMap(({ path }) => [disk.at(path), ...disk.filesUnder(path)]);
  mkdirSync(root, { recursive: true });
  for (const { path, type } of [...found, ...inCharts]) {
    if (type === 'missing' || existsSync(at(path))) continue;
    mkdirSync(type === 'folder' ? at(path) : dirname(at(path)), { recursive: true });
    const { bytes, isExecutable, obstacle } = disk.file(path);
    if (bytes) writeFileSync(at(path), bytes, { mode: isExecutable ? 0o755 : 0o644 });
    else if (obstacle === 'too-large') orNothing(() => copyFileSync(disk.absolute(path), at(path)));
  }
  for (const { path, link } of found.toSorted((a, b) => a.path.length - b.path.length)) {
    if (link === undefined || existsSync(at(link))) continue;
    mkdirSync(dirname(at(link)), { recursive: true });
    rmSync(at(link), { force: true });
    symlinkSync(at(path), at(link));
  }
  return { root, at };
}

/**
 * Whether a program would find more on disk than we have read: a chart's `.git`, a link's other
 * meaning in another process, or a missing file under another spelling.
 */
function showsMoreInPlace(disk: Disk, { files, folders, links, plugins }: Inputs): boolean {
  // A plugin may need what no copy holds, and can read any file as it is.
  if (plugins.length > 0) return false;
  return (
    links.length > 0 ||
    [...files, ...folders].some(({ path }) => disk.at(path).type === 'missing') ||
    folders.some(
      ({ path }) =>
        disk.namesIn(path).includes('.git') || disk.filesUnder(path).some(({ link }) => link),
    )
  );
}

/** Whether the inputs on disk are still what was read, so that a build in between belongs to that. */
function isUntouched(disk: Disk, inputs: Inputs): boolean {
  const { source } = disk.observer;
  const inCharts = inputs.folders.flatMap(({ path: chart }) =>
    disk
      .filesUnder(chart)
      .flatMap(({ path }) => [path, ...foldersAbove(path).filter((one) => one.startsWith(chart))]),
  );
  return [...new Set([...inputs.files.map(({ path }) => path), ...inCharts])].every(
    (path) => source.isUntouched?.(disk.real(path)) !== false,
  );
}

/**
 * Runs a step on a build's inputs, with a temporary folder of its own. The inputs are used in place
 * if they are plain files on disk and the step does not write to them; otherwise they are written out.
 */
export async function withInputs<Result>(
  disk: Disk,
  inputs: Inputs,
  { isWritten = false },
  step: (files: LaidOut, scratch: () => string) => Promise<Result>,
): Promise<Result> {
  let folder: string | undefined;
  const scratch = (): string => (folder ??= tempFolder('build'));
  try {
    if (
      isWritten ||
      disk.observer.source.isUntouched === undefined ||
      showsMoreInPlace(disk, inputs)
    ) {
      return await step(writeCopy(disk, inputs, join(scratch(), 'files')), scratch);
    }
    const result = await step({ root: disk.root, at: (path) => disk.absolute(path) }, scratch);
    if (!isUntouched(disk, inputs)) noteVolatile();
    return result;
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
