import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { BASE_VARIABLE, defaultBase, mergeBase } from '../base.js';

/** The options that are not named here are flags of `ws-shared validate`. */
interface Options {
  overlay?: string;
  base?: string;
  newOnly?: boolean;
  change?: boolean;
  undeployed?: boolean;
  [flag: string]: string | boolean | undefined;
}

export default async function validate(
  { overlay, base: given, newOnly, change, undeployed, ...options }: Options,
  { root, nxJsonConfiguration }: ExecutorContext,
): Promise<{ success: boolean }> {
  let base = given || process.env[BASE_VARIABLE];
  if (change && !base) {
    const ref = defaultBase(nxJsonConfiguration);
    // A ref that the user named goes on even so, and `validate` refuses it.
    base = (await mergeBase(root, ref)) ?? process.env.NX_BASE;
    console.log(
      base
        ? `Comparing with ${ref}. To compare with another ref, set NX_BASE.`
        : `The change was not checked, since HEAD shares no history with ${ref} here. Set NX_BASE.`,
    );
    if (!base) return { success: true };
  }
  // Naming an overlay that nothing deploys makes errors of what the whole run only warns of.
  const comparison = base && { affected: true, base, 'new-only': newOnly || undeployed };
  const flags = Object.entries({ ...options, ...comparison })
    .filter(([flag, value]) => value && flag !== 'deployment')
    .map(([flag, value]) => (value === true ? `--${flag}` : `--${flag}=${value}`));
  const paths = overlay === undefined ? [] : [`./${overlay}`];
  const installed = dirname(createRequire(import.meta.url).resolve('ws-shared/package.json'));
  const args = [join(installed, 'dist/cli.js'), 'validate', ...flags, ...paths];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  return { success: status === 0 };
}
