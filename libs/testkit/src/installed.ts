import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CliResult } from './cli.js';
import { projectRoot } from './locations.js';
import { tempDir, writeFiles } from './scratch.js';

function npm(cwd: string, ...args: string[]): string {
  return execFileSync('npm', [...args, '--offline', '--ignore-scripts', '--loglevel=error'], {
    cwd,
    encoding: 'utf8',
  });
}

/** Installs the product's tarball in a folder, with any other local packages. */
export function installPacked(folder: string, ...others: string[]): void {
  const packed = tempDir();
  const [{ filename }] = JSON.parse(
    npm(projectRoot, 'pack', '--json', '--pack-destination', packed),
  ) as [{ filename: string }];
  writeFiles(folder, {
    '.gitignore': 'node_modules\n.nx\ndist\n',
    ...(!existsSync(join(folder, 'package.json')) && { 'package.json': '{ "private": true }\n' }),
  });
  npm(
    folder,
    'install',
    '--save-dev',
    '--no-audit',
    '--no-fund',
    join(packed, filename),
    ...others,
  );
}

/** A version of Nx to download, and to test with in place of this project's own. */
export const OTHER_NX = process.env.WS_SHARED_TEST_NX;

function downloadNx(version: string): string {
  const folder = tempDir({ 'package.json': '{ "private": true }\n' });
  const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...flags, `nx@${version}`], { cwd: folder });
  return folder;
}

/**
 * Makes a folder an Nx workspace with the packed product. Nx is this project's own copy, linked,
 * so that nothing is downloaded.
 */
export function installPackedWithNx(folder: string): void {
  writeFiles(folder, {
    'nx.json': `${JSON.stringify({ neverConnectToCloud: true, analytics: false }, null, 2)}\n`,
  });
  installPacked(folder, join(OTHER_NX ? downloadNx(OTHER_NX) : projectRoot, 'node_modules/nx'));
}

/** Runs a program that is installed in a folder, as `npx` would. */
export function npx(cwd: string, program: string, ...args: string[]): CliResult {
  const { status, stdout, stderr } = spawnSync(join(cwd, 'node_modules/.bin', program), args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0', NO_COLOR: '1', NX_TUI: 'false' },
    maxBuffer: 1 << 26,
  });
  return { exitCode: status, stdout, stderr };
}
