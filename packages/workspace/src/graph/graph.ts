import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { cached } from '@ws-shared/collections';
import { Disk } from './disk.js';
import type { Kustomization, Mention, Reference, Remote } from './model.js';
import { readKustomization } from './read.js';

/** All that a build of one kustomization reads. */
export interface Inputs {
  /** It and every kustomization that it includes, directly or not. */
  kustomizations: Kustomization[];
  /** Each once, the kustomization files among them. A missing one is listed too. */
  files: Reference[];
  /** Charts: everything below them counts. */
  folders: Reference[];
  /** Those of the above, and the edges, that go through a symbolic link. */
  links: Reference[];
  remotes: Remote[];
  plugins: Mention[];
  /** The names of the releases' charts. */
  charts: string[];
  usesHelm: boolean;
  usesSubmodule: boolean;
  /** The edge that closes a cycle. */
  cycle?: Reference;
  /** Why the same files may build to something else next time. */
  volatile?: string;
}

/** A repository's kustomizations, each read when it is first asked for. */
export class Graph {
  readonly disk: Disk;
  private readonly nodes = new Map<string, Kustomization>();
  private readonly inputs = new Map<string, Inputs>();

  constructor(root: string) {
    this.disk = new Disk(root);
  }

  get root(): string {
    return this.disk.root;
  }

  has(folder: string): boolean {
    return this.disk.kustomizationNames(folder).length > 0;
  }

  node(folder: string): Kustomization {
    return cached(this.nodes, folder, () => readKustomization(this.disk, folder));
  }

  inputsOf(folder: string): Inputs {
    return cached(this.inputs, folder, () => this.gather(folder));
  }

  private gather(start: string): Inputs {
    const reached = new Map<string, Kustomization>();
    const open = new Set<string>();
    let cycle: Reference | undefined;
    const visit = (folder: string): void => {
      const node = this.node(folder);
      reached.set(folder, node);
      open.add(folder);
      for (const edge of node.edges) {
        if (open.has(edge.path)) cycle ??= edge;
        else if (!reached.has(edge.path)) visit(edge.path);
      }
      open.delete(folder);
    };
    visit(start);

    const kustomizations = [...reached.values()];
    const named = kustomizations.flatMap((node) => node.inputs);
    const distinct = [...new Map(named.map((input) => [input.path, input])).values()];
    const remotes = kustomizations.flatMap((node) => node.remotes);
    const unpinned = remotes.find((remote) => !remote.pinned);
    return {
      kustomizations,
      files: distinct.filter((input) => input.role !== 'chart'),
      folders: distinct.filter((input) => input.role === 'chart'),
      links: [...named, ...kustomizations.flatMap((node) => node.edges)].filter(({ link }) => link),
      remotes,
      plugins: kustomizations.flatMap((node) => node.plugins),
      charts: kustomizations.flatMap((node) => node.charts),
      usesHelm: kustomizations.some((node) => node.usesHelm),
      usesSubmodule: distinct.some(({ path }) => isWithin(path, SUBMODULE_PATH)),
      cycle,
      volatile:
        kustomizations.find((node) => node.undetermined)?.undetermined ??
        (unpinned && `${unpinned.file} has remote input that is not pinned`),
    };
  }
}
