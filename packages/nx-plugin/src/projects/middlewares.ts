import { readFileSync, statSync } from 'node:fs';
import { MAX_FILE_BYTES } from '@ws-shared/manifests';
import type { Graph, Inputs } from '@ws-shared/workspace';

const NAMES = 1;
const DEFINES = 2;

function mentionIn(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return 0;
  const text = readFileSync(path, 'latin1');
  if (!/middleware/i.test(text)) return 0;
  return /kind["']?:\s*["']?Middleware\b/.test(text) ? DEFINES : NAMES;
}

/**
 * A reference may be to any Middleware in the repository. Returns a function that adds, to builds
 * that may hold a reference, the builds that define a Middleware.
 */
export function middlewareSources(
  graph: Graph,
  overlays: readonly string[],
): (builds: Inputs[]) => Inputs[] {
  const mentions = new Map<string, number>();
  const has =
    (level: number) =>
    ({ files }: Inputs): boolean =>
      files.some(({ path }) => {
        const mention = mentions.get(path) ?? mentionIn(graph.disk.absolute(path));
        mentions.set(path, mention);
        return mention >= level;
      });
  const definers = overlays.map((folder) => graph.inputsOf(folder)).filter(has(DEFINES));
  return (builds) => (builds.some(has(NAMES)) ? [...builds, ...definers] : builds);
}
