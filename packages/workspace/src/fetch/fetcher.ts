import { basename } from 'node:path';
import { cached } from '@ws-shared/collections';
import { field, parseYaml } from '@ws-shared/manifests';
import { UsageError } from '@ws-shared/problems';
import { printable, type RunResult } from '@ws-shared/system';
import type { Observer } from '../engine/observer.js';
import { noteVolatile } from '../engine/reads.js';
import { digest } from '../files/content.js';
import { orNothing } from '../files/on-disk.js';
import { isExactVersion, namesCommit } from '../graph/remote.js';
import type { ProgramSettings } from '../sources/programs.js';
import type { RemoteChart } from '../unit.js';
import { chartFiles, writeChart, type ChartFiles } from './archive.js';
import {
  chartFolder,
  readArchive,
  recordPath,
  storeChart,
  type StoredChart,
} from './chart-store.js';
import { unreached, type FetchFailure } from './failure.js';
import { addedRepositories, aliasIn, repositoryAt, type HelmRepository } from './helm-settings.js';
import { Network } from './network.js';
import type { Puller } from './pull.js';
import { digestDownload, gitSource, resolveRef } from './remote-bases.js';
import { dropRemoteSchemas } from './remote-schemas.js';

/** It has both parts if a range could not be resolved, and what it gave before stands in. */
export type FetchedChart =
  { chart: StoredChart; failure?: FetchFailure } | { chart?: undefined; failure: FetchFailure };

export function isPinnedChart({ version = '' }: RemoteChart): boolean {
  return isExactVersion(version) || version.startsWith('sha256:');
}

const notTried = (reason: string): FetchedChart => ({ failure: { kind: 'not-tried', reason } });

/**
 * A run's one way to the network and to the pulled charts. It gives each question one answer, so
 * workspaces that share it see the same chart for a range. Each method tells the asking
 * workspace's observer what the answer rests on.
 */
export class Fetcher {
  private readonly folder: string;
  private readonly network: Network;
  private readonly charts = new Map<string, Promise<FetchedChart>>();
  private readonly revisions = new Map<string, Promise<string | undefined>>();
  /** The archives that the cache's folder could not take, by their digests. */
  private readonly unstored = new Map<string, Buffer>();
  private added?: Promise<HelmRepository[]>;
  private puller?: Promise<Puller>;

  constructor(
    cacheFolder: string,
    private readonly settings: ProgramSettings,
  ) {
    this.folder = chartFolder(cacheFolder);
    this.network = new Network(settings);
  }

  async chart(written: RemoteChart, observer: Observer): Promise<FetchedChart> {
    const { offline } = this.settings.options;
    if (/\$\{|\{\{/.test(`${written.repository} ${written.name} ${written.version}`))
      return notTried('only the cluster knows a variable in its address or version');
    const alias = aliasIn(written.repository);
    if (alias !== undefined) noteVolatile();
    const named = alias && (await this.repositories()).find(({ name }) => name === alias);
    if (alias !== undefined && !named) {
      const reason = printable(`Helm knows no repository named ${alias}`);
      const fix = printable(`Run "helm repo add ${alias} <address>" first.`);
      return offline ? notTried(reason) : { failure: unreached(reason, fix) };
    }
    const chart = named ? { ...written, repository: named.url } : written;
    const record = recordPath(this.folder, chart);
    const stored = await observer.ask('chart', basename(record));
    const isSettled = offline || (stored !== undefined && isPinnedChart(chart));
    if (!isSettled) noteVolatile();
    return cached(this.charts, record, async () => {
      if (!isSettled) return this.pull(chart, record, stored, named || undefined);
      return stored
        ? { chart: stored }
        : notTried('it is not in the cache, and this run is offline');
    });
  }

  files(chart: StoredChart): ChartFiles {
    const archive = this.unstored.get(chart.digest) ?? readArchive(this.folder, chart.digest);
    if (archive === undefined) {
      const message = `a chart in ${this.folder} was changed or removed during the run`;
      throw new UsageError({ message, fix: 'Run the command again.' });
    }
    return chartFiles(archive);
  }

  /** Writes a chart's files to a folder, without the values schemas that need the network. */
  layOut(chart: StoredChart, folder: string): void {
    writeChart(this.files(chart), folder);
    dropRemoteSchemas(folder);
  }

  /**
   * A text that changes when a pinned remote base or file does, as when its tag is moved.
   * Undefined if that cannot be told; kustomize then finds out whether it can be had at all.
   */
  async revision(url: string): Promise<string | undefined> {
    if (namesCommit(url)) return 'the commit in its address';
    if (this.settings.options.offline) return undefined;
    noteVolatile();
    const { repository, ref } = gitSource(url) ?? {};
    return repository && ref
      ? cached(this.revisions, `${repository} ${ref}`, () =>
          resolveRef(this.network, repository, ref),
        )
      : cached(this.revisions, url, () => digestDownload(this.network, url));
  }

  /** Runs a build that fetches remote bases itself, and repeats it if a server is busy. */
  patiently(build: () => Promise<RunResult>): Promise<RunResult> {
    return this.network.patiently(build);
  }

  private repositories(): Promise<HelmRepository[]> {
    return (this.added ??= addedRepositories(this.settings));
  }

  private async pull(
    chart: RemoteChart,
    record: string,
    stored?: StoredChart,
    named?: HelmRepository,
  ): Promise<FetchedChart> {
    const puller = await (this.puller ??= import('./pull.js').then(
      ({ Puller }) => new Puller(this.network),
    ));
    const pulled = chart.repository.startsWith('oci://')
      ? await puller.fromRegistry(chart)
      : await puller.fromRepository(
          chart,
          named ?? repositoryAt(chart.repository, await this.repositories()),
          stored,
        );
    if ('unchanged' in pulled) return { chart: pulled.unchanged };
    const failed = (failure: FetchFailure): FetchedChart =>
      stored && failure.kind === 'unreached' ? { chart: stored, failure } : { failure };
    if ('kind' in pulled) return failed(pulled);

    const { archive, offer } = pulled;
    const version = orNothing(() => {
      const text = chartFiles(archive).get('Chart.yaml')?.toString() ?? '';
      return field(parseYaml(text, 'Chart.yaml', 'last-key-wins').find(Boolean), 'version');
    });
    if (!version) return failed(unreached("what its server sent is not a chart's archive"));
    const fresh = { version: String(version), digest: digest(archive), offer };
    if (!storeChart(record, fresh, archive)) this.unstored.set(fresh.digest, archive);
    return { chart: fresh };
  }
}
