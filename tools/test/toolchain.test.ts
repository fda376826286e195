import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, tempDir, toolchainBin } from '@ws-shared/testkit';
import { afterEach, expect, test, vi } from 'vitest';
import { PROGRAMS } from '../src/toolchain/programs.js';
import { provide } from '../src/toolchain/provide.js';

const named = (...names) => PROGRAMS.filter(({ name }) => names.includes(name));

/** Leaves only Helm 3 on PATH, under its usual name. */
function useOnlyHelm3() {
  const bin = tempDir();
  symlinkSync(join(toolchainBin, 'helm3'), join(bin, 'helm'));
  vi.stubEnv('PATH', bin);
}

afterEach(() => vi.unstubAllEnvs());

test('a suitable program on PATH is used', () => {
  useOnlyHelm3();
  const folder = tempDir();
  provide(named('helm3'), folder);
  expect(
    execFileSync(join(folder, 'bin/helm3'), ['version', '--short'], { encoding: 'utf8' }),
  ).toMatch(/^v3\./);
});

test('without an installer, the message names each missing program and its version', () => {
  useOnlyHelm3();
  expect(() => provide(named('helm', 'helm3', 'kustomize'), tempDir())).toThrow(
    /^missing: helm, kustomize\n.*micromamba, mamba or conda.*\n +helm \^4\.2\n +kustomize ~5\.8\.1$/,
  );
});

test.each([
  '.github/workflows/ci.yaml',
  '.github/workflows/publish.yaml',
  'examples/ci/validate.yaml',
])('%s passes actionlint', (workflow) => {
  expect(execFileSync('actionlint', [workflow], { cwd: projectRoot, encoding: 'utf8' })).toBe('');
});
