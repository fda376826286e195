import type { Resource } from '@ws-shared/manifests';
import { UserError, type Problem } from '@ws-shared/problems';
import { isReadByRules, RULE_KINDS } from '@ws-shared/rules';
import { buildEach, reasonToSkip, type Build, type BuildOptions } from './build.js';
import { buildFlags } from './kustomize.js';
import { findProgram } from '../builds/programs.js';
import { pickResources } from '../builds/resources.js';
import type { Repository } from './repository.js';
import { Contents } from './contents.js';
import { cacheFolder, digest, Store } from '../cache/store.js';
import { toolVersion } from '../cache/versions.js';

/** Raise it when the same inputs would be stored as something else. */
const ENTRY_FORMAT = 1;

/** What rules need of an overlay or a manifest file. */
export interface Output {
  /** Only the kinds that rules read, so never a Secret. */
  resources: Resource[];
  problems: readonly Problem[];
  skipped?: string;
  cached: boolean;
  durationMs: number;
}

export function isBuilt({ problems, skipped }: Output): boolean {
  return problems.length === 0 && skipped === undefined;
}

export interface OutputOptions extends BuildOptions {
  /** `false` neither reads nor writes the cache. */
  cache?: boolean;
}

function outputOf(build: Build, file: string, durationMs: number): Output {
  const output = { resources: [], problems: [], cached: false, durationMs };
  if (build.status === 'skipped') return { ...output, skipped: build.reason };
  if (build.status === 'failed') return { ...output, problems: build.problems };
  try {
    return { ...output, resources: pickResources(build.text, { has: isReadByRules }, file) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const problems = error.problems.map(({ message }) => ({
      file,
      message: `its output ${message}`,
    }));
    return { ...output, problems };
  }
}

/** Overlays' outputs: from the cache where every input is as it was, else from kustomize. */
export class Outputs {
  readonly loaded = new Map<string, Output>();
  readonly contents: Contents;
  private readonly store: Store;

  constructor(
    private readonly repo: Repository,
    private readonly options: OutputOptions,
  ) {
    this.contents = new Contents(repo.graph);
    this.store = new Store(cacheFolder(repo.root));
  }

  async load(folders: readonly string[]): Promise<void> {
    const wanted = [...new Set(folders)].filter((folder) => !this.loaded.has(folder));
    const keys = await this.keysOf(wanted);
    for (const [folder, key] of keys) {
      const resources = this.store.read(key) as Resource[] | undefined;
      if (resources)
        this.loaded.set(folder, { resources, problems: [], cached: true, durationMs: 0 });
    }

    const stale = wanted.filter((folder) => !this.loaded.has(folder));
    await buildEach(this.repo, stale, this.options, (folder, build, durationMs) => {
      const output = outputOf(build, this.repo.graph.node(folder).file, durationMs);
      // Parsed strings are slices that would keep the whole of the build's text in memory.
      output.resources = JSON.parse(JSON.stringify(output.resources)) as Resource[];
      this.loaded.set(folder, output);
      // A failure may be the machine's, and its message may quote a Secret.
      const key = output.problems.length === 0 ? keys.get(folder) : undefined;
      if (key && this.contents.isUntouched(folder)) this.store.write(key, output.resources);
    });
    if (stale.length > 0 && keys.size > 0) this.store.prune(() => this.repo.overlays.length);
  }

  /** An overlay without a key is always built. */
  private async keysOf(folders: readonly string[]): Promise<Map<string, string>> {
    const { repo, options, store } = this;
    const cacheable = folders
      .map((folder) => ({ folder, inputs: repo.graph.inputsOf(folder) }))
      .filter(({ folder, inputs }) => !inputs.volatile && !reasonToSkip(repo, folder, options));
    if (options.cache === false || cacheable.length === 0) return new Map();

    // A remote base may use Helm without our seeing it.
    const hasHelm = findProgram('helm') !== undefined;
    const mayUseHelm = ({ inputs }: (typeof cacheable)[number]): boolean =>
      inputs.usesHelm || (hasHelm && inputs.remotes.length > 0);
    const [kustomize, helm] = await Promise.all([
      toolVersion('kustomize', store),
      cacheable.some(mayUseHelm) ? toolVersion('helm', store) : '',
    ]);
    const common = JSON.stringify([
      ENTRY_FORMAT,
      [...RULE_KINDS],
      buildFlags(repo.config),
      kustomize,
    ]);
    return new Map(
      cacheable.map((overlay) => [
        overlay.folder,
        digest(common + (mayUseHelm(overlay) ? helm : '') + this.contents.digestOf(overlay.folder)),
      ]),
    );
  }
}
