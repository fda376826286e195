// Downloads other projects' CRDs and charts for the tests: npm run test-data -- <folder>
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { git, toolchainBin } from '@ws-shared/testkit';
import { CHARTS, CRDS, type Source } from './sources.js';

const folder = process.argv[2];
if (folder === undefined) {
  console.error('error: no folder is named\n  fix: Run "npm run test-data -- <folder>".');
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), 'ws-shared-data-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

function checkOut({ repository, tag, commit }: Source, paths: string[]): string {
  const clone = join(scratch, commit);
  const shallow = ['--depth=1', '--filter=blob:none', '--no-checkout', `--branch=${tag}`];
  git(scratch, 'clone', ...shallow, `https://github.com/${repository}`, clone);
  if (git(clone, 'rev-parse', 'HEAD') !== commit)
    throw new Error(`The tag ${tag} of ${repository} is no longer ${commit}.`);
  git(clone, 'checkout', 'HEAD', '--', ...paths);
  console.log(`${repository} ${tag}`);
  return clone;
}

for (const [name, source] of Object.entries(CRDS)) {
  const clone = checkOut(source, source.files);
  for (const file of source.files)
    cpSync(join(clone, file), join(folder, 'crds', name, basename(file)));
}

mkdirSync(join(folder, 'charts'), { recursive: true });
for (const { chart, libraries = [], ...source } of CHARTS) {
  const clone = checkOut(source, ['LICENSE', chart, ...libraries]);
  for (const library of libraries) {
    rmSync(join(clone, library, 'tests'), { recursive: true, force: true });
    cpSync(join(clone, library), join(clone, chart, 'charts', basename(library)), {
      recursive: true,
    });
  }
  execFileSync(join(toolchainBin, 'helm'), [
    'package',
    join(clone, chart),
    '--destination',
    resolve(folder, 'charts'),
  ]);
}
