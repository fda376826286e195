import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { toYaml } from '@ws-shared/manifests';
import { cliPath, createRepo } from '@ws-shared/testkit';
import { median, type Benchmark, type Result } from './measure.js';
import { REAL_OVERLAYS, repositoryFiles } from './repository/layout.js';
import { ingress } from './repository/resources.js';

const SAVES = 1000;
const ROUNDS = 7;
const APP = 'apps/app-1';
const TOTALS = /\d+ units?\b.*\)\.$/;
const ANSWER_HEAP =
  'data:text/javascript,process.on("message",()=>{gc();process.send(process.memoryUsage().heapUsed)}).channel.unref()';

/** The command as users run it. */
class Watching {
  private readonly child: ChildProcess;
  private readonly lines: AsyncIterator<string, undefined>;

  constructor(repo: string, ...paths: string[]) {
    const args = ['--expose-gc', '--import', ANSWER_HEAP, cliPath, 'validate', '--watch', ...paths];
    this.child = spawn(process.execPath, args, {
      cwd: repo,
      stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    });
    this.lines = createInterface(this.child.stdout as Readable)[Symbol.asyncIterator]();
  }

  /** Throws unless the next result says what is expected, so that a wrong one cannot look fast. */
  async result(expected = ''): Promise<void> {
    let text = '';
    for (let line = ''; !TOTALS.test(line); text += `${line}\n`) {
      const { value } = await this.lines.next();
      if (value === undefined) throw new Error(`validate --watch ended: ${text}`);
      line = value;
    }
    if (!text.includes(expected)) throw new Error(`"${expected}" is not in: ${text}`);
  }

  async heapMegabytes(): Promise<number> {
    this.child.send('heap');
    const [bytes] = (await once(this.child, 'message')) as [number];
    return bytes / 2 ** 20;
  }

  stop(): void {
    this.child.kill('SIGINT');
  }
}

async function timed(task: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

export async function delays(overlays: number): Promise<Result[]> {
  const repo = createRepo(repositoryFiles(overlays));
  const build = (name: string): Promise<unknown> =>
    promisify(execFile)('kustomize', ['build', join(repo, APP, 'overlays', name)]);
  const routes = join(repo, APP, 'base/ingress.yaml');
  const edits = {
    'that changes no route': (): string => {
      appendFileSync(join(repo, APP, 'base/deployment.yaml'), '# edited\n');
      return 'No finding or route came or went';
    },
    'that changes a route': (round: number): string => {
      writeFileSync(routes, readFileSync(routes, 'utf8').replace(/path: .*/, `path: /v${round}`));
      return `/v${round}`;
    },
  };
  const watching = new Watching(repo);
  try {
    await watching.result();
    const results: Result[] = [];
    for (const [name, edit] of Object.entries(edits)) {
      const [saves, builds]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        saves.push(await timed(() => watching.result(edit(round))));
        builds.push(await timed(() => Promise.all(['prod', 'staging'].map(build))));
      }
      const [ours, theirs] = [median(saves), median(builds)];
      results.push({
        name: `validate --watch, time added to the builds by a save ${name}`,
        detail: `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms, ${(ours / theirs).toFixed(1)}×`,
        value: ours - theirs,
        unit: ' ms',
        target: { atMost: 100 },
      });
    }
    return results;
  } finally {
    watching.stop();
  }
}

/** Each save is new content in a plain manifest, because a build for each would take minutes. */
export async function memory(saves: number): Promise<Result> {
  const route = (name: string): string => toYaml(ingress(name, name, { entrypoints: 'websecure' }));
  const repo = createRepo({
    'app/kustomization.yaml': toYaml({ resources: ['ingress.yaml'] }),
    'app/ingress.yaml': route('app'),
    'saved.yaml': route('first'),
  });
  const watching = new Watching(repo, 'app', 'saved.yaml');
  try {
    await watching.result();
    // Compiled code grows until the hot paths have settled, so as many saves go first.
    const heaps: number[] = [];
    for (let save = 1; save <= 2 * saves; save++) {
      writeFileSync(join(repo, 'saved.yaml'), route(`save-${save}`));
      await watching.result(`save-${save}`);
      if (save === 1 || save % saves === 0) heaps.push(await watching.heapMegabytes());
    }
    const [first = NaN, early = NaN, late = NaN] = heaps;
    return {
      name: `validate --watch, live heap after ${2 * saves} saves against ${saves}`,
      detail: `${late.toFixed(1)} MB against ${early.toFixed(1)} MB; ${first.toFixed(1)} MB after the first`,
      value: late / early,
      unit: '×',
      target: { atMost: 1.1 },
    };
  } finally {
    watching.stop();
  }
}

export const benchmark: Benchmark = async () => [
  ...(await delays(REAL_OVERLAYS)),
  await memory(SAVES),
];
