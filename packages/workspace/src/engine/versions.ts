import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { UsageError } from '@ws-shared/problems';
import { MissingProgram, run } from '@ws-shared/system';
import { digest } from '../files/content.js';
import type { Store } from './store.js';

const VERSION_ARGS = { kustomize: ['version'], helm: ['version', '--short'] };
export type Tool = keyof typeof VERSION_ARGS;
export const TOOLS = Object.keys(VERSION_ARGS) as Tool[];

/** Both tools are larger than this. A version manager's stand-in is smaller or has another name. */
const SMALLEST_TOOL_BYTES = 10_000_000;

/** The file that runs under this name, with links resolved. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    try {
      const path = realpathSync.native(join(folder, file));
      accessSync(path, constants.X_OK);
      if (statSync(path).isFile()) return path;
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Asks a tool for its version once for each file that is installed under its name. */
export async function toolVersion(tool: Tool, store: Store): Promise<string> {
  const path = findProgram(tool);
  if (path === undefined) throw new MissingProgram(tool);
  const { size, ino, mtimeMs, ctimeMs } = statSync(path);
  const isTheTool = size >= SMALLEST_TOOL_BYTES && parse(path).name === tool;
  const key = digest(JSON.stringify([path, size, ino, mtimeMs, ctimeMs]));
  const known = isTheTool ? store.read(key) : undefined;
  if (typeof known === 'string') return known;

  const { exitCode, stdout, stderr } = await run(tool, VERSION_ARGS[tool], { timeoutMs: 60_000 });
  if (exitCode !== 0) {
    throw new UsageError({
      message: `\`${tool} version\` failed: ${stderr.trim()}`,
      fix: `Install ${tool} again.`,
    });
  }
  // A build from source says only "(devel)", so its size stands in for a number.
  const version = /\d\.\d/.test(stdout) ? stdout.trim() : `${stdout.trim()} ${size}`;
  if (isTheTool) store.write(key, version);
  return version;
}
