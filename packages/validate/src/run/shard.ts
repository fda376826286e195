import { UsageError } from '@ws-shared/problems';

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
