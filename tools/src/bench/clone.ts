// The ratios of `validate` on a repository of one's own. It works offline, and on a copy.
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cliPath, isolateProcess, tempDir } from '@ws-shared/testkit';
import { openWorkspace } from '@ws-shared/workspace';
import { median } from './measure.js';
import { times } from './repository/resources.js';
import { seconds } from './repository/subject.js';

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Name the folder of a clone.');
  process.exit(2);
}
const source = resolve(folder);
process.on('exit', isolateProcess());
delete process.env.NODE_EXTRA_CA_CERTS;
const [repo, cache] = [tempDir(), tempDir()];
cpSync(source, repo, { recursive: true, verbatimSymlinks: true });
process.env.WS_SHARED_CACHE_DIR = cache;

// Plain kustomize would go to the network for the others, or refuse them.
const workspace = await openWorkspace(repo, { offline: true });
const local = workspace.units.filter((unit) => {
  const { remotes, plugins } = workspace.inputs(unit);
  return unit.source.kind === 'kustomize' && remotes.length + plugins.length === 0;
});
const overlays = [...new Set(local.map(({ path }) => path))].filter((path) =>
  workspace.graph.has(path),
);
const edited = local
  .flatMap((unit) => workspace.inputs(unit).files)
  .find(({ path, role }) => role === 'resource' && /(?:^|\/)deployment\.ya?ml$/.test(path));
if (edited === undefined) throw new Error('no local overlay has a deployment.yaml to edit');

function timed(program: string, args: string[]): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd: repo, maxBuffer: Infinity });
  if (status !== 0 && status !== 1) throw new Error(`${program} failed: ${String(stderr)}`);
  return performance.now() - start;
}

const validate = (): number =>
  timed(process.execPath, [cliPath, 'validate', '--offline', '--json']);
const flags = ['--enable-helm', '--load-restrictor=LoadRestrictionsNone'];
const rounds = times(5, () => {
  const loop = overlays.reduce(
    (sum, path) => sum + timed('kustomize', ['build', ...flags, join(repo, path)]),
    0,
  );
  rmSync(cache, { recursive: true, force: true });
  const [cold, unchanged] = [validate(), validate()];
  appendFileSync(join(repo, edited.path), '\n# edited\n');
  return { loop, cold, unchanged, 'after an edit': validate() };
});

const typical = (name: keyof (typeof rounds)[0]): number => median(rounds.map((one) => one[name]));
const loop = typical('loop');
console.log(`${workspace.units.length} units; a loop over ${overlays.length}: ${seconds(loop)}`);
for (const name of ['cold', 'unchanged', 'after an edit'] as const) {
  console.log(`${name}: ${(loop / typical(name)).toFixed(1)}× (${seconds(typical(name))})`);
}
