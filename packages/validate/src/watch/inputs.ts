import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILE } from '@ws-shared/layout';
import { realPath } from '@ws-shared/system';
import type { Workspace } from '@ws-shared/workspace';
import { isBelow } from './folders.js';

/** Where a run's inputs are, as absolute paths. Links and mapped checkouts lead out of the root. */
export class InputPaths {
  /** The folders that hold an input file. */
  readonly folders = new Set<string>();
  /** The folders in which any file may be an input. */
  readonly trees = new Set<string>();
  /** The charts' folders, in which every file is an input, whatever its name. */
  private readonly charts = new Set<string>();
  /** The input files, and every folder above an input. */
  private readonly paths = new Set<string>();

  constructor(root: string, workspace?: Workspace, units = workspace?.units ?? []) {
    this.addFile(realPath(join(root, CONFIG_FILE)));
    if (workspace === undefined) return;
    const { disk } = workspace.graph;
    const all = units.map((unit) => workspace.inputs(unit));
    const files = all.flatMap(({ files: own, links }) => [
      ...own.map(({ path }) => path),
      ...links.flatMap(({ link }) => link ?? []),
    ]);
    for (const path of new Set(files)) this.addFile(disk.absolute(path));
    for (const { path } of all.flatMap(({ folders, listed = [] }) => [...folders, ...listed]))
      this.addTree(disk.absolute(path));
    const charts = new Set(all.flatMap(({ folders }) => folders.map(({ path }) => path)));
    for (const chart of charts) this.charts.add(disk.absolute(chart));
    for (const { path, link, type } of [...charts].flatMap((chart) => disk.filesUnder(chart))) {
      if (link === undefined) continue;
      if (type === 'folder') this.addTree(disk.absolute(path));
      else this.addFile(disk.absolute(path));
    }
    for (const { path } of workspace.config.repositories ?? []) {
      const checkout = path ? realPath(resolve(root, path)) : root;
      if (!isBelow(root, checkout)) this.addTree(checkout);
    }
  }

  has(path: string): boolean {
    return this.paths.has(path) || [...this.charts].some((chart) => isBelow(path, chart));
  }

  private addFile(path: string): void {
    if (this.paths.has(path)) return;
    this.folders.add(dirname(path));
    this.addWithParents(path);
  }

  private addTree(path: string): void {
    this.trees.add(path);
    this.addWithParents(path);
  }

  private addWithParents(start: string): void {
    for (let path = start; !this.paths.has(path); path = dirname(path)) this.paths.add(path);
  }
}
