import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { cached } from '@ws-shared/collections';
import { printable } from '@ws-shared/system';
import pLimit from 'p-limit';
import { digest } from '../cache/store.js';
import { isExactVersion } from '../graph/remote.js';
import type { Repository } from '../repository.js';
import type { RemoteChart } from '../unit.js';
import { runProgram } from './programs.js';

const PULLS_AT_ONCE = 6;

/** The chart's folder, or else why it is not at hand, as a clause. */
export type Pulled = { folder: string } | { reason: string };

export function isPinnedChart({ version = '' }: RemoteChart): boolean {
  return isExactVersion(version) || version.startsWith('sha256:');
}

/** Helm would fetch what such a schema refers to, on every render. */
export const REMOTE_REFERENCE = /"\$ref"\s*:\s*"https?:/;

/** Removes the values schemas below a folder that cannot be used without the network. */
export function dropRemoteSchemas(folder: string): void {
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, file);
    if (basename(file) !== 'values.schema.json') continue;
    if (REMOTE_REFERENCE.test(readFileSync(path, 'utf8'))) rmSync(path);
  }
}

function pullArguments({ repository, name, version }: RemoteChart): string[] {
  const isDigest = version?.startsWith('sha256:') === true;
  const flags = version && !isDigest ? [`--version=${version}`] : [];
  if (!repository.startsWith('oci://')) return [`--repo=${repository}`, ...flags, '--', name];
  // As for Docker, a registry on this machine needs no TLS.
  if (/^oci:\/\/(?:localhost|127\.0\.0\.1)(?:[:/]|$)/.test(repository)) flags.push('--plain-http');
  const reference = `${repository.replace(/\/+$/, '')}/${name}`;
  return [...flags, '--', isDigest ? `${reference}@${version}` : reference];
}

/** Remote charts, unpacked. One with an exact version is pulled once, any other once a run. */
export class ChartCache {
  private readonly pulls = new Map<string, Promise<Pulled>>();
  private readonly limit = pLimit(PULLS_AT_ONCE);
  /** Why a server gave no answer, by its address. It is not asked again in this run. */
  private readonly silent = new Map<string, string>();

  constructor(private readonly repo: Repository) {}

  get(chart: RemoteChart): Promise<Pulled> {
    const { repository, name, version } = chart;
    const key = digest(JSON.stringify([repository.replace(/\/+$/, ''), name, version ?? '']));
    return cached(this.pulls, key, async () => {
      const folder = join(this.repo.store.folder, 'charts', key.slice(0, 32));
      const { observer } = this.repo.memory;
      if (isPinnedChart(chart) && (await observer.ask('exists', folder))) return { folder };
      if (!this.repo.options.offline) observer.isRepeatable = false;
      const failure = this.repo.options.offline
        ? `${isPinnedChart(chart) ? 'it is not in the cache' : 'its version is not exact'}, and this run is offline`
        : await this.limit(() => this.pull(chart, folder));
      if (failure === undefined) return { folder };
      return { reason: `the chart ${name} was not rendered: ${failure}` };
    });
  }

  /** Returns why it failed, if it did. */
  private async pull(chart: RemoteChart, folder: string): Promise<string | undefined> {
    const server = chart.repository.split('/', 3).join('/');
    if (this.silent.has(server)) return this.silent.get(server);
    let draft: string;
    try {
      mkdirSync(join(folder, '..'), { recursive: true });
      draft = mkdtempSync(`${folder}.`);
    } catch {
      return `the cache in ${this.repo.store.folder} cannot be written`;
    }
    try {
      const target = join(draft, 'unpacked');
      const args = ['pull', '--untar', '--untardir', target, ...pullArguments(chart)];
      const env = { TMPDIR: draft, HELM_REPOSITORY_CACHE: draft, HELM_CACHE_HOME: draft };
      const { exitCode, stderr, timedOut } = await runProgram(this.repo, 'helm', args, {
        cwd: draft,
        env,
      });
      if (exitCode !== 0) {
        const said = timedOut ? 'the time limit passed' : /Error: (.*)/.exec(stderr)?.[1];
        const failure = `it could not be pulled (${printable(said ?? 'Helm gave no reason')})`;
        if (timedOut || /dial tcp|proxyconnect/.test(stderr)) this.silent.set(server, failure);
        return failure;
      }
      const unpacked = readdirSync(target)
        .map((name) => join(target, name))
        .find((path) => existsSync(join(path, 'Chart.yaml')));
      if (unpacked === undefined) return 'its archive holds no chart';
      dropRemoteSchemas(unpacked);
      if (!isPinnedChart(chart)) rmSync(folder, { recursive: true, force: true });
      try {
        renameSync(unpacked, folder);
      } catch (error) {
        // Another run was quicker.
        if (!existsSync(folder)) throw error;
      }
      return undefined;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
}
