import { type OutputOptions, openRepository } from '@ws-shared/workspace';
import type { Finding } from '../report.js';
import { hasEveryMiddleware, middlewareHolders } from './context.js';
import { buildFindings } from './findings.js';
import { select, type SelectionOptions } from './selection.js';
import { Workspace, type NamedScope } from './workspace.js';

export interface LoadedScopes {
  scopes: NamedScope[];
  /** Why some overlays are missing from the scopes. */
  failures: Finding[];
  skipped: { path: string; reason: string }[];
  /** The environments that have more overlays than were asked for. */
  partial: string[];
  /** Finds the source line of a subject's field. */
  sources: Workspace['sources'];
}

/** The resources that `paths` stand for, built through the cache but not checked. */
export async function loadScopes(
  root: string,
  options: SelectionOptions & OutputOptions = {},
): Promise<LoadedScopes> {
  const repo = openRepository(root);
  const workspace = new Workspace(repo, options);
  const { overlays, manifests } = select(repo, options);
  await workspace.readManifests(manifests);
  await workspace.outputs.load(overlays);
  await workspace.outputs.load(middlewareHolders(workspace, overlays));

  const paths = [...overlays, ...manifests];
  const asked = new Set(paths);
  const isComplete = hasEveryMiddleware(workspace);
  // The other overlays lend their Middlewares, and nothing else.
  const scopes = workspace.scopes().map((scope) => ({
    ...scope,
    overlays: scope.overlays.filter((path) => asked.has(path)),
    subjects: scope.subjects.filter(({ overlay }) => asked.has(overlay)),
    hasEveryMiddleware: isComplete,
  }));
  const unasked = overlays.length > 0 ? repo.overlays.filter((folder) => !asked.has(folder)) : [];
  return {
    scopes: scopes.filter((scope) => scope.overlays.length > 0),
    failures: buildFindings(workspace, paths, 'error'),
    skipped: paths.flatMap((path) => {
      const reason = workspace.outputOf(path).skipped;
      return reason === undefined ? [] : { path, reason };
    }),
    partial: [...new Set(unasked.flatMap((folder) => repo.environmentOf(folder)?.name ?? []))],
    sources: workspace.sources,
  };
}
