// The warm rows for each clone in the folder that WS_SHARED_BENCH_CLONES names. It works offline, on copies.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import type { Benchmark, Result } from './measure.js';
import { warmRows } from './warm.js';

export const benchmark: Benchmark = async () => {
  const folder = process.env.WS_SHARED_BENCH_CLONES;
  if (!folder) {
    console.log('     clones: set WS_SHARED_BENCH_CLONES to a folder of clones to measure those');
    return [];
  }
  const results: Result[] = [];
  for (const name of readdirSync(folder).sort()) {
    const copy = tempDir();
    cpSync(`${join(folder, name)}/`, copy, { recursive: true, verbatimSymlinks: true });
    results.push(...(await warmRows(name, copy)));
  }
  return results;
};
