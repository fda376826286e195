import { isAbsolute } from 'node:path';
import type { Environment } from '@ws-shared/workspace/config';
import { INGRESS_CHART } from '@ws-shared/layout';
import { readStdin, readText } from '@ws-shared/manifests';
import type { Scope, Subject } from '@ws-shared/rules';
import {
  isBuilt,
  Outputs,
  type OverlayOutput as Output,
  type OutputOptions,
  componentUseOf,
  type Repository,
  openSources,
  type Sources,
} from '@ws-shared/workspace';
import { cached, groupBy, compareText } from '@ws-shared/collections';
import { readManifest, STDIN } from './manifests.js';

export interface NamedScope extends Scope {
  name: string | null;
  /** The overlay folders or manifest files in it. */
  overlays: string[];
}

export function sourcesOf({ root, graph }: Repository, texts?: Record<string, string>): Sources {
  const usesChart = (path: string): boolean =>
    graph.has(path) && graph.inputsOf(path).charts.includes(INGRESS_CHART);
  return openSources(root, texts, usesChart);
}

/** All that a run has built or read so far, arranged for the rules. */
export class Workspace {
  readonly outputs: Outputs;
  private openedSources: Sources | undefined;
  private readonly manifests = new Map<string, Output>();
  private readonly texts: Record<string, string> = {};
  private readonly subjects = new Map<string, Subject[]>();

  constructor(
    readonly repo: Repository,
    private readonly options: OutputOptions & { environment?: string },
  ) {
    this.outputs = new Outputs(repo, options);
  }

  /** Opened on first use, by when the input that is not on disk has been read. */
  get sources(): Sources {
    return (this.openedSources ??= sourcesOf(this.repo, this.texts));
  }

  async readManifests(files: readonly string[]): Promise<void> {
    for (const file of files) {
      if (file === STDIN) this.texts[STDIN] = await readStdin();
      // A pipe can be read only once.
      else if (isAbsolute(file)) this.texts[file] = readText(file);
      const text = Object.hasOwn(this.texts, file) ? this.texts[file] : undefined;
      this.manifests.set(file, readManifest(this.repo.graph.disk.absolute(file), file, text));
    }
  }

  outputOf(path: string): Output {
    const output = this.manifests.get(path) ?? this.outputs.loaded.get(path);
    if (output === undefined) throw new Error(`${path} was not loaded`);
    return output;
  }

  /** The overlays that were asked for so far, but failed or were skipped. */
  unbuilt(): string[] {
    const { loaded } = this.outputs;
    return [...loaded.keys()].filter((path) => !isBuilt(this.outputOf(path))).sort();
  }

  environmentOf(path: string): { name: string; settings?: Environment } | undefined {
    if (!this.manifests.has(path)) return this.repo.environmentOf(path);
    const { environment: name } = this.options;
    if (name === undefined) return undefined;
    return { name, settings: this.repo.config.environments.find((known) => known.name === name) };
  }

  /** Manifest files that are given together are applied together, apart from any overlay. */
  scopes(): NamedScope[] {
    const overlays = [...this.outputs.loaded.keys()].sort(compareText);
    const files = [...this.manifests.keys()];
    const groups = groupBy(overlays, (path) => this.repo.environmentOf(path)?.name ?? `/${path}`);
    const middlewares = [...overlays, ...files]
      .flatMap((path) => this.subjectsOf(path))
      .filter(({ resource }) => resource.kind === 'Middleware');
    return [...groups.values(), files].flatMap((members) => {
      if (members[0] === undefined) return [];
      const { name = null, settings } = this.environmentOf(members[0]) ?? {};
      const subjects = members.flatMap((path) => this.subjectsOf(path));
      return { name, overlays: members, subjects, middlewares, environment: settings };
    });
  }

  private subjectsOf(path: string): Subject[] {
    return cached(this.subjects, path, () => {
      let components: Subject['components'];
      const get = (): Subject['components'] =>
        (components ??= componentUseOf(this.repo.graph, path));
      return this.outputOf(path).resources.map((resource) =>
        Object.defineProperty(this.sources.subjectOf(path, resource), 'components', { get }),
      );
    });
  }
}
