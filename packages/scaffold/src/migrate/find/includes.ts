import { groupBy } from '@ws-shared/collections';
import type { Kustomization, Reference } from '@ws-shared/workspace';

/** A reference, with the folder of the kustomization that it belongs to. */
type Listed = Reference & { folder: string };

/** The graph of kustomizations, read upwards: what includes a folder, and what names a file. */
export class Includes {
  private readonly byFolder: Map<string, Kustomization>;
  private readonly parents: Map<string, Listed[]>;
  private readonly mentions: Map<string, Listed[]>;

  constructor(readonly nodes: readonly Kustomization[]) {
    const listed = (key: 'edges' | 'inputs'): Listed[] =>
      nodes.flatMap((node) =>
        node[key].map((reference) => ({ ...reference, folder: node.folder })),
      );
    this.byFolder = new Map(nodes.map((node) => [node.folder, node]));
    this.parents = groupBy(listed('edges'), ({ path }) => path);
    this.mentions = groupBy(listed('inputs'), ({ path }) => path);
  }

  node(folder: string): Kustomization | undefined {
    return this.byFolder.get(folder);
  }

  parentFolders(folder: string): string[] {
    return (this.parents.get(folder) ?? []).map((edge) => edge.folder);
  }

  /** Each place in a kustomization that names the file. */
  mentionsOf(file: string): Listed[] {
    return this.mentions.get(file) ?? [];
  }

  /** The folders of the kustomizations that read the file. */
  readers(file: string): string[] {
    return [...new Set(this.mentionsOf(file).map(({ folder }) => folder))];
  }

  isRoot(folder: string): boolean {
    return this.node(folder)?.kind === 'Kustomization' && this.parentFolders(folder).length === 0;
  }

  /** The folders and all that include them. */
  above(folders: readonly string[]): string[] {
    const found = new Set(folders);
    for (const folder of found) for (const parent of this.parentFolders(folder)) found.add(parent);
    return [...found];
  }
}
