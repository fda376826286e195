import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cliPath, createRepo, tempDir, type Files } from '@ws-shared/testkit';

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

  /** `exitCode` is what `validate` must end with. */
  constructor(
    files: Files,
    private readonly exitCode = 1,
  ) {
    const folders = Object.keys(files)
      .filter((file) => file.endsWith('/kustomization.yaml'))
      .map(dirname);
    this.overlays = folders.filter((folder) => folder.includes('/overlays/'));
    this.kustomizations = folders.length;
    this.repo = createRepo(files);
  }

  cold(): Run {
    rmSync(this.cache, { recursive: true, force: true });
    const run = this.validate();
    this.report = JSON.parse(run.stdout) as Report;
    const { overlays } = this.report;
    if (overlays.length < this.overlays.length || overlays.some(({ cached }) => cached)) {
      throw new Error('a cold validate did not build every overlay');
    }
    return run;
  }

  /** Throws unless the findings are those of the cold run, and nothing was built. */
  unchanged(): Run {
    const run = this.validate();
    const { overlays, findings } = JSON.parse(run.stdout) as Report;
    const built = overlays.filter(({ cached }) => !cached).length;
    if (built > 0) throw new Error(`an unchanged validate built ${built} overlays`);
    if (isDeepStrictEqual(findings, this.report.findings)) return run;
    throw new Error('a warm validate had other findings than a cold one');
  }

  private validate(): Run & { stdout: string } {
    const start = performance.now();
    const { stdout, stderr, status } = spawnSync(
      process.execPath,
      ['--import', PRINT_PEAK, cliPath, 'validate', '--json'],
      {
        cwd: this.repo,
        encoding: 'utf8',
        maxBuffer: Infinity,
        env: { ...process.env, WS_SHARED_CACHE_DIR: this.cache },
      },
    );
    const milliseconds = performance.now() - start;
    if (status !== this.exitCode)
      throw new Error(`validate failed: ${stderr}${stdout.slice(-2000)}`);
    return { milliseconds, stdout, megabytes: Number(/peak=(\d+)/.exec(stderr)?.[1]) / 1024 };
  }
}
