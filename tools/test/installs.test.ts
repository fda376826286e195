import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { npx, projectRoot, tempDir } from '@ws-shared/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';

const TARBALL = `vendor/ws-shared-${version}.tgz`;
/** Each package manager, with its program and the arguments that the README gives it. */
const MANAGERS = [
  ['npm@11', 'npm', 'install', '--save-dev', '--no-audit'],
  ...(parseInt(process.versions.node) >= 24
    ? [['npm@12', 'npm', 'install', '--save-dev', '--no-audit']]
    : []),
  ['pnpm@12', 'pnpm', 'add', '--save-dev'],
  ['yarn@1', 'yarn', 'add', '--dev'],
];

describe.skipIf(!process.env.WS_SHARED_TEST_INSTALLS)(
  'the tarball (it downloads package managers, so it needs WS_SHARED_TEST_INSTALLS=1)',
  () => {
    let packed;
    beforeAll(() => {
      packed = tempDir();
      execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', packed], {
        cwd: projectRoot,
      });
    });

    test.each(MANAGERS)('installs with %s, and builds nothing', (manager, ...command) => {
      const root = tempDir({
        'package.json': '{ "name": "consumer", "private": true }\n',
        [TARBALL]: readFileSync(join(packed, basename(TARBALL))),
      });
      const exec = ['exec', '--yes', '--prefer-offline', `--package=${manager}`, '--'];
      execFileSync('npm', [...exec, ...command, `./${TARBALL}`], { cwd: root });
      expect(npx(root, 'ws-shared', '--version').stdout).toBe(`${version}\n`);
      expect(npx(root, 'ws-shared', 'init').exitCode).toBe(0);
      expect(existsSync(join(root, 'node_modules/esbuild'))).toBe(false);
    });
  },
);
