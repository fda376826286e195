import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { tempFolder } from '@ws-shared/system';
import {
  openWorkspace,
  type Unit,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import type { Build, Builder } from './verifier.js';

const NOT_COPIED = new Set(['.git', '.nx', 'node_modules']);

/** What the user may not read, such as a container's data folder, no build of theirs reads either. */
function isReadable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

function copyRepository(root: string, copy: string): void {
  const filter = (path: string): boolean => {
    if (path === root) return true;
    const stats = fs.lstatSync(path);
    const isOrdinary = stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
    return (
      isOrdinary &&
      (stats.isSymbolicLink() || isReadable(path)) &&
      !NOT_COPIED.has(basename(path)) &&
      path !== dirname(copy)
    );
  };
  const mode = fs.constants.COPYFILE_FICLONE;
  fs.cpSync(root, copy, { recursive: true, verbatimSymlinks: true, mode, filter });
}

/** Never through a link, which may lead out of the copy. */
function put(copy: string, path: string, content: Buffer | null): void {
  const target = join(copy, path);
  let folder = dirname(target);
  while (!fs.existsSync(folder)) folder = dirname(folder);
  if (fs.realpathSync(folder) !== folder) {
    const fix = 'Replace the link with the folder itself, or leave that overlay out.';
    throw new Refusal({ file: path, message: 'lies behind a symbolic link', fix });
  }
  fs.rmSync(target, { force: true });
  if (content === null) return;
  fs.mkdirSync(dirname(target), { recursive: true });
  fs.writeFileSync(target, content);
}

/** Why a build would lack a part of the overlay, so that comparing it would prove too little. */
async function whyPartial(workspace: Workspace, unit: Unit): Promise<string | undefined> {
  const { plugins, remotes } = workspace.inputs(unit);
  if (plugins.length + remotes.length === 0) return undefined;
  await workspace.load([unit]);
  return workspace.output(unit).unseen.find(({ cause }) => cause !== 'build-failed')?.reason;
}

async function buildIn(
  copy: string,
  folders: readonly string[],
  options: WorkspaceOptions,
): Promise<Map<string, Build>> {
  const workspace = await openWorkspace(copy, { ...options, cache: false, followDeployers: false });
  const units = folders.map((folder) => workspace.overlay(folder));
  const builds = await workspace.fullOutput(units);
  for (const unit of units) {
    const reason = await whyPartial(workspace, unit);
    if (reason !== undefined) builds.set(unit.id, { status: 'skipped', reason });
  }
  // A build that was ended says nothing about the edit.
  options.signal?.throwIfAborted();
  return new Map(
    [...builds].map(([folder, build]): [string, Build] => {
      if (build.status === 'built') return [folder, { text: build.text }];
      if (build.status === 'skipped') return [folder, { failure: build.reason }];
      const [{ file, message, fix } = { message: 'no reason given' }] = build.problems;
      return [folder, { failure: [file, message].filter(Boolean).join(': '), fix }];
    }),
  );
}

/** Gives the task a builder that works in a temporary copy of the repository. */
export async function withTrialBuilds<Result>(
  root: string,
  options: Pick<WorkspaceOptions, 'signal' | 'offline'>,
  task: (build: Builder) => Promise<Result>,
): Promise<Result> {
  const scratch = tempFolder('migrate');
  const copy = join(scratch, basename(root));
  try {
    return await task(async (folders, changes) => {
      if (folders.length === 0) return new Map();
      if (!fs.existsSync(copy)) copyRepository(root, copy);
      for (const { path, after } of changes) put(copy, path, after);
      const builds = await buildIn(copy, folders, { ...options, origin: root });
      for (const { path, before } of changes) put(copy, path, before);
      return builds;
    });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
