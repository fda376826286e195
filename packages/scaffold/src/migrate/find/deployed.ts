import { yamlFiles, type Workspace } from '@ws-shared/workspace';
import picomatch from 'picomatch';
import { tidyPath, type Draft } from '../../files/index.js';
import { readIfText } from '../../files/search.js';

const DEPLOYS = /argoproj\.io|fluxcd\.io|kind: Application/;
/** A deployer's path is searched for as text, so that it is found in a patch or a chart's template too. */
const PATH = /\b(?:path|value)"?: *["']?([^\s"',}]+)/g;

/**
 * Tells whether Argo CD or Flux deploys a folder, or may. Taking an Ingress out of one would prune it, so
 * beside the units this counts every path that a deployer's file spells, even if we cannot follow it.
 */
export function deploymentTest(
  draft: Draft,
  { units, repo }: Workspace,
): (folder: string) => boolean {
  const paths = yamlFiles(repo.files)
    .map((file) => readIfText(draft, file) ?? '')
    .filter((text) => DEPLOYS.test(text))
    .flatMap((text) => [...text.matchAll(PATH)].map(([, path = '']) => tidyPath(path)));
  // The git generator of an ApplicationSet lists folders by pattern.
  const isSpelled = picomatch([...new Set(paths)], { nonegate: true });
  const followed = new Set(units.filter(({ deployer }) => deployer).map(({ path }) => path));
  return (folder) => followed.has(folder) || isSpelled(folder);
}
