import { posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { RULE_KINDS, RULES, severityOf } from '@ws-shared/rules';
import type { Changes, Outputs, Repository } from '@ws-shared/workspace';
import type { NamedScope, Workspace } from './workspace.js';

/** Rules look for these only within one build. */
const OWN_KINDS = ['Service', 'Application', 'ApplicationSet'];
const SHARED_KINDS = new RegExp(
  `\\b(?:${[...RULE_KINDS].filter((kind) => !OWN_KINDS.includes(kind)).join('|')})\\b`,
);
export const DEFINES_MIDDLEWARE = /\bMiddleware\b/;
const NAMES_MIDDLEWARE = /middleware/i;

/** The overlays not loaded yet that can define a Middleware, if one of `targets` names any. */
export function middlewareHolders(workspace: Workspace, targets: readonly string[]): string[] {
  const { repo, outputs } = workspace;
  const others = repo.overlays.filter((folder) => !outputs.loaded.has(folder));
  const namesOne = (folder: string): boolean =>
    NAMES_MIDDLEWARE.test(JSON.stringify(workspace.outputOf(folder).resources));
  if (others.length === 0 || !targets.some(namesOne)) return [];
  return others.filter(outputs.contents.mayMention(DEFINES_MIDDLEWARE));
}

/** Whether `middleware-not-found` would report what only the overlays that were built define. */
export function knowsEveryMiddleware(
  { config }: Repository,
  { contents }: Outputs,
  unbuilt: readonly string[],
): boolean {
  const rule = RULES.find(({ id }) => id === 'middleware-not-found');
  if (!rule || severityOf(rule, config.validate?.rules) === 'off') return false;
  return !unbuilt.some(contents.mentions(DEFINES_MIDDLEWARE));
}

/** The same of a workspace that has loaded its `middlewareHolders`. */
export function hasEveryMiddleware(workspace: Workspace): boolean {
  return knowsEveryMiddleware(workspace.repo, workspace.outputs, workspace.unbuilt());
}

/** The scopes as `routes` sees them. No Middleware is missing while a holder is left unread. */
export function scopesForRoutes(workspace: Workspace): NamedScope[] {
  const { repo, outputs } = workspace;
  const unread = repo.overlays.filter((folder) => !outputs.loaded.has(folder));
  const isComplete =
    hasEveryMiddleware(workspace) && !unread.some(outputs.contents.mayMention(DEFINES_MIDDLEWARE));
  return workspace.scopes().map((scope) => ({ ...scope, hasEveryMiddleware: isComplete }));
}

/**
 * Loads what rules need in order to compare the targets with other overlays: those of the same
 * environments that can hold routes, and all that can hold a Middleware if a target names one.
 */
export async function loadContext(workspace: Workspace, targets: readonly string[]): Promise<void> {
  const { repo, outputs } = workspace;
  const routing = targets.filter((folder) =>
    workspace.outputOf(folder).resources.some(({ kind }) => !OWN_KINDS.includes(kind)),
  );
  if (routing.length === 0) return;
  const others = repo.overlays.filter((folder) => !outputs.loaded.has(folder));
  if (others.length === 0) return;

  const environments = new Set(routing.flatMap((folder) => repo.environmentOf(folder)?.name ?? []));
  const mayRoute = outputs.contents.mayMention(SHARED_KINDS);
  const holders = new Set(middlewareHolders(workspace, routing));
  const isPeer = (folder: string): boolean =>
    environments.has(repo.environmentOf(folder)?.name ?? '');
  await outputs.load(
    others.filter((folder) => (isPeer(folder) && mayRoute(folder)) || holders.has(folder)),
  );
}

/**
 * The unaffected overlays that a change can still break, such as one whose route is now taken or
 * whose Middleware is gone.
 */
export function bystandersOf(
  { repo, outputs }: Workspace,
  candidates: readonly string[],
  affected: ReadonlySet<string>,
  changes: Changes,
): string[] {
  const touched = [
    ...[...affected].flatMap((folder) =>
      repo.graph.inputsOf(folder).kustomizations.map((node) => node.folder),
    ),
    ...changes.paths
      .filter((path) => KUSTOMIZATION_FILES.includes(posix.basename(path)))
      .map(posix.dirname),
  ];
  if (touched.length === 0) return [];
  const environments = new Set(touched.flatMap((folder) => repo.environmentOf(folder)?.name ?? []));
  const mayRoute = outputs.contents.mayMention(SHARED_KINDS);
  const mayNameMiddleware = outputs.contents.mayMention(NAMES_MIDDLEWARE);
  return candidates.filter(
    (folder) =>
      !affected.has(folder) &&
      mayRoute(folder) &&
      (environments.has(repo.environmentOf(folder)?.name ?? '') || mayNameMiddleware(folder)),
  );
}
