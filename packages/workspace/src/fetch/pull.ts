// Helm makes every request, so its logins, proxies, CAs and downloader plugins all apply.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '@ws-shared/collections';
import { printable, type RunResult } from '@ws-shared/system';
import { digest } from '../files/content.js';
import { isExactVersion } from '../graph/remote.js';
import { inScratch } from '../sources/programs.js';
import type { RemoteChart } from '../unit.js';
import {
  absentChart,
  absentVersion,
  parseIndex,
  type ChartIndex,
  type Offer,
} from './chart-index.js';
import type { StoredChart } from './chart-store.js';
import { unreached, type FetchFailure } from './failure.js';
import type { HelmRepository } from './helm-settings.js';
import type { Network } from './network.js';

export type Pulled =
  { archive: Buffer; offer?: string } | { unchanged: StoredChart } | FetchFailure;

/** `saved` is the file that Helm wrote, if it succeeded. */
type Download = RunResult & { saved?: Buffer };

const DENIED = /(?: : |status code )40[13]\b|unauthorized|credential not found/i;
const LOOPBACK_REGISTRY = /^oci:\/\/(?:localhost|127\.0\.0\.1)(?:[:/]|$)/;

function failureOf({ stderr, timedOut }: RunResult, login: string): FetchFailure {
  const said = timedOut ? 'the time limit passed' : /Error: (.*)/.exec(stderr)?.[1];
  const fix = DENIED.test(stderr) ? `Log in first, with "helm ${login}".` : undefined;
  // A download may be redirected to an address whose query is a signature.
  const words = printable(said ?? 'Helm gave no reason').replace(/(:\/\/[^\s?"]*)\?[^\s"]*/g, '$1');
  return unreached(words, fix);
}

/** Pulls charts from repositories and registries. It reads each repository's index once. */
export class Puller {
  private readonly indexes = new Map<string, Promise<ChartIndex | FetchFailure>>();

  constructor(private readonly network: Network) {}

  /** `known` is what the same range gave in an earlier run. */
  async fromRepository(
    chart: RemoteChart,
    repository: HelmRepository,
    known?: StoredChart,
  ): Promise<Pulled> {
    const index = await cached(this.indexes, repository.url.replace(/\/+$/, ''), () =>
      this.readIndex(repository),
    );
    if ('kind' in index) return index;
    const offers = index.get(chart.name);
    if (offers === undefined) return absentChart(chart, index);
    const offer = digest(JSON.stringify(offers));
    if (known?.offer === offer) return { unchanged: known };
    const result = await this.choose(repository, offers, chart.version);
    if (result.saved) return { archive: result.saved, offer };
    if (!/not found in \S+ index/.test(result.stderr)) return failureOf(result, 'repo add');
    return absentVersion(
      chart,
      offers.map(({ version }) => version),
    );
  }

  async fromRegistry(chart: RemoteChart): Promise<Pulled> {
    const { version = '' } = chart;
    const result = await this.pullTag(chart, version);
    if (result.saved) return { archive: result.saved };
    if (/improper constraint/.test(result.stderr))
      return { kind: 'not-tried', reason: printable(`Helm cannot pull the tag ${version}`) };
    // Some registries answer 404 to a stranger, so only another version proves this one absent.
    if (/: not found$|could not locate a version/m.test(result.stderr)) {
      for (const range of [...(isExactVersion(version) ? [`<${version}`] : []), '*']) {
        const { saved, stdout, stderr } = await this.pullTag(chart, range);
        const tag = saved && /^Pulled: .*:(\S+)$/m.exec(stdout + stderr)?.[1];
        if (tag) return absentVersion(chart, [tag.replace('_', '+')]);
      }
    }
    return failureOf(result, 'registry login');
  }

  private async pullTag({ repository, name }: RemoteChart, version: string): Promise<Download> {
    const reference = `${repository.replace(/\/+$/, '')}/${name}`;
    const args = version.startsWith('sha256:')
      ? ['--', `${reference}@${version}`]
      : [`--version=${version}`, '--', reference];
    const pull = (...flags: string[]): Promise<Download> =>
      inScratch((scratch) => this.download(repository, [...flags, ...args], scratch));
    const result = await pull();
    // As for Docker, a registry on this machine needs no TLS.
    const isPlain = LOOPBACK_REGISTRY.test(repository) && /gave HTTP response/.test(result.stderr);
    return isPlain ? pull('--plain-http') : result;
  }

  /** `helm pull` saves a file without parsing it. Helm's own reading of an index is far slower. */
  private async readIndex(repository: HelmRepository): Promise<ChartIndex | FetchFailure> {
    const result = await this.choose(repository, [{ version: '1.0.0', url: 'index.yaml' }]);
    if (!result.saved) return failureOf(result, 'repo add');
    return (
      parseIndex(result.saved.toString()) ??
      unreached(printable(`${repository.url} did not answer with an index of charts`))
    );
  }

  /**
   * Has Helm choose among the offers and download one. It is given settings with this repository
   * alone and an index with these offers alone, so the user's own files stay as they are.
   */
  private choose(
    repository: HelmRepository,
    offers: readonly Offer[],
    wanted = '',
  ): Promise<Download> {
    return inScratch((scratch) => {
      const config = join(scratch, 'repositories.yaml');
      const repositories = [{ ...repository, name: 'source' }];
      writeFileSync(config, JSON.stringify({ repositories }), { mode: 0o600 });
      const chart = offers.map(({ version, url }) => ({ name: 'chart', version, urls: [url] }));
      const index = JSON.stringify({ apiVersion: 'v1', entries: { chart } });
      writeFileSync(join(scratch, 'source-index.yaml'), index);
      const args = [
        `--repository-config=${config}`,
        `--repository-cache=${scratch}`,
        `--version=${wanted}`,
        ...(repository.insecure_skip_tls_verify ? ['--insecure-skip-tls-verify'] : []),
        'source/chart',
      ];
      return this.download(repository.url, args, scratch);
    });
  }

  private async download(address: string, args: string[], scratch: string): Promise<Download> {
    const target = join(scratch, 'pulled');
    mkdirSync(target);
    const result = await this.network.ask(
      address,
      'helm',
      ['pull', `--destination=${target}`, ...args],
      // Helm's settings may name a certificate by a path that starts where the user is.
      { cwd: process.cwd(), env: { TMPDIR: scratch, HELM_CONTENT_CACHE: scratch } },
    );
    const [file] = result.exitCode === 0 ? readdirSync(target) : [];
    return { ...result, saved: file === undefined ? undefined : readFileSync(join(target, file)) };
  }
}
