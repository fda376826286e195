import { posix } from 'node:path';
import { environmentNamed, type Config } from '@ws-shared/workspace/config';
import { isWithin } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import { Draft, tidyPath, whyOffLimits, type FileTree } from '../files/index.js';
import { readConfig, environmentAt } from './environment.js';
import { kustomizationFiles } from './kustomization.js';

export interface OverlayChoice {
  /** Overlay folders; or, with `environments`, folders that hold an overlay for each. */
  overlays: readonly string[];
  environments?: readonly string[];
}

export interface Target {
  folder: string;
  environment?: string;
  /** The folder is a kustomization with `overlays/` below it, so this one may have been meant. */
  meant?: string;
}

const PLACEHOLDER = '{env}';

function badFolder(folder: string, message: string, fix: string): UsageError {
  return new UsageError({ file: JSON.stringify(folder), message, fix });
}

function expand(draft: Draft, config: Config, given: string, names: readonly string[]): Target[] {
  const folder = tidyPath(given);
  const fault = given.trim() === '' ? 'is not a folder name' : whyOffLimits(folder);
  if (fault) throw badFolder(given, fault, 'Name a folder such as apps/web/overlays/local.');
  if (config.environments.some(({ output }) => output && isWithin(folder, tidyPath(output)))) {
    const fix = 'Add the package traefik-ingress to a namespace of that environment instead.';
    throw badFolder(given, 'is inside a generated cluster', fix);
  }
  const each = (pattern: string): Target[] => {
    if (names.length === 0) throw badFolder(given, 'needs an environment', 'Add --env <name>.');
    return names.map((name) => ({
      folder: pattern.replaceAll(PLACEHOLDER, name),
      environment: name,
    }));
  };
  if (folder.includes(PLACEHOLDER)) return each(folder);

  const isOverlay = kustomizationFiles(draft, folder).length > 0;
  if (!isOverlay && posix.basename(folder) === 'overlays') return each(`${folder}/${PLACEHOLDER}`);
  const declared = environmentAt(config, folder)?.name;
  if (declared !== undefined && names.includes(declared))
    return [{ folder, environment: declared }];
  const overlays = posix.join(folder, 'overlays');
  const hasBase =
    names.length > 0 && kustomizationFiles(draft, posix.join(folder, 'base')).length > 0;
  const isApplication =
    declared === undefined &&
    (names.length > 1 || (!isOverlay && (hasBase || draft.exists(overlays))));
  if (isApplication) return each(`${overlays}/${PLACEHOLDER}`);
  const meant =
    declared === undefined && isOverlay && names[0] && draft.exists(overlays)
      ? `${overlays}/${names[0]}`
      : undefined;
  return [{ folder, environment: names[0], meant }];
}

/** The folder that holds the overlay's `overlays/`, or else the overlay's own parent. */
export function applicationFolder(overlay: string): string {
  const match = /^(?:(.*?)\/)?overlays\//.exec(overlay);
  return match ? (match[1] ?? '.') : posix.dirname(overlay);
}

export function chosenOverlays(
  draft: Draft,
  { overlays, environments = [] }: OverlayChoice,
): Target[] {
  const config = readConfig(draft);
  const names = [...new Set(environments)].map((name) => environmentNamed(config, name).name);
  const targets = overlays.flatMap((given) => expand(draft, config, given, names));
  if (targets.length === 0) {
    throw new UsageError({ message: 'no overlay is named', fix: 'Add --overlay <dir>.' });
  }
  const unused = names.find((name) => targets.every(({ environment }) => environment !== name));
  if (unused !== undefined) {
    throw new UsageError({
      message: `none of the overlays is in the environment "${unused}"`,
      fix: `Name the folder that holds "overlays", or write ${PLACEHOLDER} for the environment's name.`,
    });
  }
  for (const { folder, environment, meant } of targets) {
    if (meant === undefined) continue;
    draft.note(
      `${folder} is a kustomization itself, so it is edited and given to ${environment}; for a new overlay below it, name ${meant}`,
    );
  }
  return [...new Map(targets.map((target) => [target.folder, target])).values()];
}

/** The folders that could be an overlay or an application, each with the overlay that it has if it is an application. */
export function doubtfulOverlays(tree: FileTree, choice: OverlayChoice): Map<string, string> {
  const targets = chosenOverlays(new Draft(tree), choice);
  return new Map(targets.flatMap(({ folder, meant }) => (meant ? [[folder, meant] as const] : [])));
}
