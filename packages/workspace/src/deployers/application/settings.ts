import { yamlFiles } from '../../graph/discover.js';
import type { Repository } from '../../repository.js';
import type { KustomizeSource } from '../../unit.js';

/** Finds the options as a ConfigMap's key, a generator's literal or a Helm value, even on several lines. */
const BUILD_OPTIONS =
  /^[^#\n]*kustomize[./]buildOptions["']?\s*(?:[:=]|\n\s*value:)((?:[\s"'>|]|-\s)*--.*(?:\n\s*--.*)*)?/m;
const SETTINGS_MAP = /^(?: {2}name|metadata: *\{ *name): *["']?argocd-cm\b/m;

/**
 * `kustomize.buildOptions` of the argocd-cm that the repository holds, if it holds one. If it holds
 * several, the files under a folder named after the cluster count, or else the most lenient flags.
 */
export function argoBuildOptions(
  { files, disk }: Repository,
  cluster: string | undefined,
): KustomizeSource['options'] {
  const visible = yamlFiles(files).filter((file) => !/(?:^|\/)\./.test(file));
  const stating = visible.filter(
    (file) => disk.matches(file, /buildOptions/) && disk.matches(file, BUILD_OPTIONS),
  );
  const holdsMap = (file: string): boolean => disk.matches(file, SETTINGS_MAP);
  if (stating.length === 0 && !visible.some(holdsMap)) return undefined;
  const own = stating.filter((file) => file.split('/').includes(cluster ?? ''));
  const flags = (own.length > 0 ? own : stating)
    .map((file) => BUILD_OPTIONS.exec(disk.text(file))?.[1])
    .join(' ');
  return {
    enableHelm: flags.includes('--enable-helm'),
    loadRestrictor: /LoadRestrictionsNone|load_restrictor.none/.test(flags)
      ? 'LoadRestrictionsNone'
      : 'LoadRestrictionsRootOnly',
  };
}
