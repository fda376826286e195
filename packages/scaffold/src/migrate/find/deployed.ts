import type { Workspace } from '@ws-shared/workspace';
import picomatch from 'picomatch';
import { tidyPath, type Draft } from '../../files/index.js';
import { readIfText } from '../../files/search.js';
import type { Includes } from './includes.js';

const DEPLOYS = /argoproj\.io|fluxcd\.io|kind: Application/;
/** As text, so that it is found in a patch or a chart's template too. */
const PATH = /\b(?:path|value)"?: *["']?([^\s"',}]+)/g;

/**
 * The folders that Argo CD or Flux deploys, or may. Taking an Ingress out of one would prune it, so
 * beside the units this counts every path that a deployer's file spells, even if we cannot follow it.
 */
export function deployedFolders(
  draft: Draft,
  { units }: Workspace,
  includes: Includes,
  files: readonly string[],
): string[] {
  const paths = files
    .map((file) => readIfText(draft, file) ?? '')
    .filter((text) => DEPLOYS.test(text))
    .flatMap((text) => [...text.matchAll(PATH)].map(([, path = '']) => tidyPath(path)));
  // The git generator of an ApplicationSet lists folders by pattern.
  const isDeployed = picomatch([...new Set(paths)], { nonegate: true });
  const followed = new Set(units.filter(({ deployer }) => deployer).map(({ path }) => path));
  return includes.nodes
    .filter(
      ({ kind, folder }) =>
        kind === 'Kustomization' && (followed.has(folder) || isDeployed(folder)),
    )
    .map(({ folder }) => folder);
}
