import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findRoot } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import { validateOrRecall } from '@ws-shared/validate/answer';
import type { Report, ValidateOptions } from './results.js';

export async function validateRepository(
  folder: string,
  {
    paths,
    environment,
    base,
    affected,
    offline,
    plugins,
    cache,
    signal,
    onNotice,
  }: ValidateOptions,
): Promise<Report> {
  const cwd = resolve(folder);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError({ file: folder, message: 'is no folder', fix: 'Check the path.' });
  }
  if (affected && base === undefined) {
    throw new UsageError({ message: 'affected needs base', fix: "Add base: 'origin/main'." });
  }
  const options = {
    cwd,
    paths,
    environment,
    base,
    affected,
    offline,
    plugins,
    cache,
    signal,
    onNotice,
  };
  return (await validateOrRecall(findRoot(cwd), options)).report;
}
