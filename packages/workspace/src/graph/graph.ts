import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { once, type Answers } from '../engine/reads.js';
import type { KustomizationEdits } from '../unit.js';
import { Disk } from './disk.js';
import { pathsNamed } from './fields.js';
import type { Inputs, Kustomization, Reference } from './model.js';
import { readKustomization } from './read.js';

/** A repository's kustomizations, each read when it is first asked for. */
export class Graph {
  readonly disk: Disk;
  private readonly inputs: Answers<string, Inputs> = new Map();

  /** `nodes` holds the kustomizations that have been read already. */
  constructor(
    place: string | Disk,
    private readonly nodes: Answers<string, Kustomization> = new Map(),
  ) {
    this.disk = Disk.at(place);
  }

  get root(): string {
    return this.disk.root;
  }

  has(folder: string): boolean {
    return this.disk.kustomizationNames(folder).length > 0;
  }

  node(folder: string): Kustomization {
    return once(this.nodes, folder, () => readKustomization(this.disk, folder));
  }

  /** `added` holds the `resources`, `components` and `patches` that a deployer adds to the kustomization. */
  inputsOf(folder: string, added?: KustomizationEdits): Inputs {
    const { resources, components } = added ?? {};
    const patches = added?.patches?.filter((patch) => pathsNamed({ patches: [patch] }).length > 0);
    if (!resources && !components && !patches?.length) {
      return once(this.inputs, folder, () => this.gather(this.node(folder)));
    }
    const read = readKustomization(this.disk, folder, { resources, components, patches });
    const more = { ...read, refused: read.refused.map(({ path, fault }) => ({ path, fault })) };
    if (!this.has(folder)) return this.gather(more);
    const own = this.node(folder);
    return this.gather({
      ...own,
      edges: [...own.edges, ...more.edges],
      inputs: [...own.inputs, ...more.inputs],
      remotes: [...own.remotes, ...more.remotes],
      refused: [...own.refused, ...more.refused],
      hidesPaths: own.hidesPaths ?? more.hidesPaths,
    });
  }

  private gather(start: Kustomization): Inputs {
    const reached = new Map<string, Kustomization>();
    const open = new Set<string>();
    let cycle: Reference | undefined;
    const visit = (node: Kustomization): void => {
      const { folder } = node;
      reached.set(folder, node);
      open.add(folder);
      for (const edge of node.edges) {
        if (open.has(edge.path)) cycle ??= edge;
        else if (!reached.has(edge.path)) visit(this.node(edge.path));
      }
      open.delete(folder);
    };
    visit(start);

    const kustomizations = [...reached.values()];
    const named = kustomizations.flatMap((node) => node.inputs);
    const distinct = [...new Map(named.map((input) => [input.path, input])).values()];
    const remotes = kustomizations.flatMap((node) => node.remotes);
    const plugins = kustomizations.flatMap((node) => node.plugins);
    const unpinned = remotes.find((remote) => !remote.pinned);
    return {
      kustomizations,
      files: distinct.filter((input) => input.role !== 'chart'),
      folders: distinct.filter((input) => input.role === 'chart'),
      links: [...named, ...kustomizations.flatMap((node) => node.edges)].filter(({ link }) => link),
      remotes,
      plugins,
      charts: kustomizations.flatMap((node) => node.charts),
      usesHelm: kustomizations.some((node) => node.usesHelm),
      usesSubmodule: distinct.some(({ path }) => isWithin(path, SUBMODULE_PATH)),
      cycle,
      volatile:
        kustomizations.find((node) => node.undetermined)?.undetermined ??
        (plugins[0] && `${plugins[0].file} runs a plugin`) ??
        (unpinned && `${unpinned.file} has remote input that is not pinned`),
    };
  }
}
