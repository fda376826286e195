import { UsageError } from '@ws-shared/problems';
import type { Repository } from '@ws-shared/workspace';
import { compareText } from '@ws-shared/collections';

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError({
    message: `--shard ${text} is not a shard`,
    fix: 'Write it as i/n with i from 1 to n, for example 2/4.',
  });
}

/** An environment's overlays stay together, so that few shards need to build it to compare routes. */
export function shardOf(repo: Repository, paths: readonly string[], shard?: Shard): string[] {
  if (shard === undefined) return [...paths];
  const border = (index: number): number => Math.ceil((paths.length * index) / shard.count);
  return paths
    .map((path) => ({ path, environment: repo.environmentOf(path)?.name ?? '' }))
    .sort((a, b) => compareText(a.environment, b.environment) || compareText(a.path, b.path))
    .slice(border(shard.index - 1), border(shard.index))
    .map(({ path }) => path)
    .sort();
}
