// What a warm run costs on any clone, in bare starts of Node.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { cliPath, tempDir } from '@ws-shared/testkit';
import { isBuilt, openWorkspace } from '@ws-shared/workspace';
import { median, timeProgram, type Result } from './measure.js';
import { times } from './repository/resources.js';
import { seconds } from './repository/subject.js';

const ROUNDS = 7;
/** An image's tag, in a workload or in a chart's values. Most pull requests change one. */
const IMAGE_TAG = /^(\s+(?:- )?(?:image: ["']?[\w./-]+:|tag: ["']?))[\w.-]+/m;

interface EditTarget {
  file: string;
  /** The options that name the environment of the unit that reads the file. */
  environment: string[];
}

/** A file with an image's tag that a deployed unit reads: if possible, a unit that builds offline. */
async function editTarget(repo: string): Promise<EditTarget> {
  const workspace = await openWorkspace(repo, { offline: true, cache: false });
  let first: EditTarget | undefined;
  for (const unit of workspace.units.filter((one) => one.isDeployed || !workspace.hasDeployers)) {
    const file = workspace.repo.disk
      .paths(workspace.inputs(unit))
      .find((path) => workspace.repo.disk.matches(path, IMAGE_TAG));
    if (file === undefined) continue;
    await workspace.load([unit]);
    const { cluster } = unit.destination;
    const target = { file, environment: cluster ? ['--env', cluster] : [] };
    if (isBuilt(workspace.output(unit))) return target;
    first ??= target;
  }
  if (first) return first;
  throw new Error(`no deployed unit of ${repo} has an image's tag to edit`);
}

/** The clone is edited, so it should be a copy. */
export async function warmRows(name: string, repo: string): Promise<Result[]> {
  const env = { ...process.env, WS_SHARED_CACHE_DIR: tempDir() };
  const run = (...args: string[]): { milliseconds: number; answer: unknown } => {
    const start = performance.now();
    const all = [cliPath, ...args, '--offline', '--json'];
    const { stdout, stderr, status } = spawnSync(process.execPath, all, {
      cwd: repo,
      env,
      maxBuffer: Infinity,
    });
    const milliseconds = performance.now() - start;
    if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed: ${String(stderr)}`);
    return { milliseconds, answer: JSON.parse(String(stdout)) };
  };
  const row = (what: string, atMost: number, measure: (round: number) => number): Result => {
    const rounds = times(
      ROUNDS,
      (round) => [measure(round), timeProgram(process.execPath, ['-e', '0'])] as const,
    );
    const [ours, node] = [median(rounds.map(([one]) => one)), median(rounds.map(([, one]) => one))];
    const detail = `${seconds(ours)} against ${node.toFixed(0)} ms`;
    return {
      name: `${name}, ${what}`,
      detail,
      value: ours / node,
      unit: ' starts',
      target: { atMost },
    };
  };

  const { file, environment } = await editTarget(repo);
  const cold = run('validate');
  console.log(
    `     ${name}: ${listAt(cold.answer, 'overlays').length} units, cold ${seconds(cold.milliseconds)}, edits ${file}`,
  );
  const routes = listAt(run('routes', ...environment).answer, 'routes');
  const host = routes
    .map((route) => textAt(route, 'host') ?? '')
    .find((one) => /^[\w.-]+$/.test(one));
  const text = readFileSync(join(repo, file), 'utf8');
  return [
    row('nothing changed', 6, () => run('validate').milliseconds),
    ...(host
      ? [
          row(
            'a new route request',
            20,
            (round) => run('route', `https://${host}/new-${round}`, ...environment).milliseconds,
          ),
        ]
      : []),
    row('one edit and --base, less its slowest build', 20, (round) => {
      writeFileSync(join(repo, file), text.replace(IMAGE_TAG, `$1v0.0.${round}`));
      const { milliseconds, answer } = run('validate', '--base', 'HEAD');
      const builds = listAt(answer, 'overlays').map((unit) => Number(field(unit, 'durationMs')));
      return milliseconds - Math.max(...builds);
    }),
  ];
}
