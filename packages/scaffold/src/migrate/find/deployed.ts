import { UserError } from '@ws-shared/problems';
import picomatch from 'picomatch';
import { tidyPath, type Draft } from '../../files/index.js';
import type { Includes } from './includes.js';

const DEPLOYS = /argoproj\.io|fluxcd\.io|kind: Application/;
/** As text, so that it is found in a patch or a chart's template too. */
const PATH = /\b(?:path|value)"?: *["']?([^\s"',}]+)/g;

function readIfPossible(draft: Draft, file: string): string {
  try {
    return draft.read(file) ?? '';
  } catch (error) {
    if (error instanceof UserError) return '';
    throw error;
  }
}

/** The folders that an Argo CD Application or a Flux Kustomization in these files deploys. */
export function deployedFolders(
  draft: Draft,
  includes: Includes,
  files: readonly string[],
): string[] {
  const paths = files
    .map((file) => readIfPossible(draft, file))
    .filter((text) => DEPLOYS.test(text))
    .flatMap((text) => [...text.matchAll(PATH)].map(([, path = '']) => tidyPath(path)));
  // The git generator of an ApplicationSet lists folders by pattern.
  const isDeployed = picomatch([...new Set(paths)], { nonegate: true });
  return includes.nodes
    .filter(({ kind, folder }) => kind === 'Kustomization' && isDeployed(folder))
    .map(({ folder }) => folder);
}
