import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cliPath, createRepo, tempDir } from '@ws-shared/testkit';
import { repositoryFiles } from './layout.js';

/** Two overlays are built on it, one in each cluster. */
const EDITED_BASE = 'apps/app-1/base';
const PRINT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(`peak=${process.resourceUsage().maxRSS}`))';

export interface Run {
  milliseconds: number;
  megabytes: number;
}

interface Report {
  overlays: { cached: boolean; built: boolean; undeployed?: boolean }[];
  findings: unknown[];
}

export const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;

/** The commands as users run them, on a generated repository with a cache of its own. */
export class Subject {
  readonly overlays: string[];
  readonly kustomizations: number;
  readonly repo: string;
  /** The report of the last cold run. */
  report: Report = { overlays: [], findings: [] };
  private readonly cache = tempDir();
  private edits = 0;

  constructor(size: number) {
    const files = repositoryFiles(size);
    const folders = Object.keys(files)
      .filter((file) => file.endsWith('/kustomization.yaml'))
      .map(dirname);
    this.overlays = folders.filter((folder) => folder.includes('/overlays/'));
    this.kustomizations = folders.length;
    this.repo = createRepo(files);
  }

  cold(): Run {
    rmSync(this.cache, { recursive: true, force: true });
    const run = this.run(1, 'validate', '--json');
    this.report = JSON.parse(run.stdout) as Report;
    const { overlays } = this.report;
    if (overlays.length < this.overlays.length || overlays.some(({ cached }) => cached)) {
      throw new Error('a cold validate did not build every overlay');
    }
    return run;
  }

  unchanged(): Run {
    return this.warm(0);
  }

  newImage(): Run {
    return this.edited('deployment.yaml', /image: .*/, `image: example.com/app:${++this.edits}`);
  }

  /** Unlike a new image, this changes what the rules read. */
  movedRoute(): Run {
    return this.edited('ingress.yaml', /path: \/.*/, `path: /v${++this.edits}`);
  }

  route(path: string): Run {
    const url = `https://app-3.prod.example.com/${path}`;
    const run = this.run(0, 'route', url, '--env', 'prod', '--json');
    if (!run.stdout.includes('apps/app-3/')) throw new Error(`route found nothing: ${run.stdout}`);
    return run;
  }

  private edited(name: string, pattern: RegExp, replacement: string): Run {
    const file = join(this.repo, EDITED_BASE, name);
    writeFileSync(file, readFileSync(file, 'utf8').replace(pattern, replacement));
    return this.warm(2);
  }

  /** Throws unless the findings are those of the cold run, and just the expected number was built. */
  private warm(builds: number): Run {
    const run = this.run(1, 'validate', '--json');
    const { overlays, findings } = JSON.parse(run.stdout) as Report;
    const built = overlays.filter(({ cached }) => !cached).length;
    if (built !== builds) throw new Error(`validate built ${built} overlays, not ${builds}`);
    if (isDeepStrictEqual(findings, this.report.findings)) return run;
    throw new Error('a warm validate had other findings than a cold one');
  }

  private run(exitCode: number, ...args: string[]): Run & { stdout: string } {
    const start = performance.now();
    const { stdout, stderr, status } = spawnSync(
      process.execPath,
      ['--import', PRINT_PEAK, cliPath, ...args],
      {
        cwd: this.repo,
        encoding: 'utf8',
        maxBuffer: Infinity,
        env: { ...process.env, WS_SHARED_CACHE_DIR: this.cache },
      },
    );
    const milliseconds = performance.now() - start;
    if (status !== exitCode) throw new Error(`${args[0]} failed: ${stderr}${stdout.slice(-2000)}`);
    return { milliseconds, stdout, megabytes: Number(/peak=(\d+)/.exec(stderr)?.[1]) / 1024 };
  }
}
