import { posix } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { editsOf, foldersAbove, type Unit, type Workspace } from '@ws-shared/workspace';
import type { Build, Builder } from './verifier.js';

/** Why a build would lack a part of the overlay, so that comparing it would prove too little. */
async function whyPartial(workspace: Workspace, unit: Unit): Promise<string | undefined> {
  const { plugins, remotes } = workspace.inputs(unit);
  if (plugins.length + remotes.length === 0) return undefined;
  await workspace.load([unit]);
  return workspace.output(unit).unseen.find(({ cause }) => cause !== 'build-failed')?.reason;
}

function refuseBehindLink({ graph }: Workspace, path: string): void {
  if (foldersAbove(posix.normalize(path)).every((folder) => !graph.disk.at(folder).link)) return;
  const fix = 'Replace the link with the folder itself, or leave that overlay out.';
  throw new Refusal({ file: path, message: 'lies behind a symbolic link', fix });
}

/** Builds overlays of the workspace as planned changes would leave it. `secrets` gains the Secret values that they repeat. */
export function trialBuilder(original: Workspace, secrets: string[]): Builder {
  return async (folders, changes) => {
    if (folders.length === 0) return new Map();
    for (const { path } of changes) refuseBehindLink(original, path);
    const workspace = changes.length > 0 ? await original.edited(editsOf(changes)) : original;
    const units = folders.map((folder) => workspace.overlay(folder));
    const builds = await workspace.fullOutput(units);
    for (const unit of units) {
      const reason = await whyPartial(workspace, unit);
      if (reason !== undefined) builds.set(unit.id, { status: 'skipped', reason });
    }
    for (const build of builds.values())
      if (build.status === 'built') secrets.push(...build.secrets);
    // A build that was ended says nothing about the edit.
    original.repo.options.signal?.throwIfAborted();
    return new Map(
      [...builds].map(([folder, build]): [string, Build] => {
        if (build.status === 'built') return [folder, { text: build.text }];
        if (build.status === 'skipped') return [folder, { failure: build.reason }];
        const [{ file, message, fix } = { message: 'no reason given' }] = build.problems;
        return [folder, { failure: [file, message].filter(Boolean).join(': '), fix }];
      }),
    );
  };
}
