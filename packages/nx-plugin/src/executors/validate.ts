import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';

/** Besides `overlay` and `deployment`, each is a flag of `ws-shared validate`. */
interface Options {
  overlay?: string;
  [flag: string]: string | boolean | undefined;
}

export default function validate(
  { overlay, ...options }: Options,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  const installed = dirname(createRequire(import.meta.url).resolve('ws-shared/package.json'));
  const flags = Object.entries(options)
    .filter(([flag, value]) => value && flag !== 'deployment')
    .map(([flag, value]) => (value === true ? `--${flag}` : `--${flag}=${value}`));
  const paths = overlay === undefined ? [] : [`./${overlay}`];
  const args = [join(installed, 'dist/cli.js'), 'validate', ...flags, ...paths];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  return Promise.resolve({ success: status === 0 });
}
