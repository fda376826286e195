import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import type { Graph, Inputs } from '../graph/index.js';

/**
 * Copies a build's inputs below `scratch`, where Helm may unpack the charts that it pulls.
 * Returns what stands for the root there.
 */
export function copyInputs(graph: Graph, inputs: Inputs, scratch: string): string {
  const { files, folders, links, kustomizations, plugins } = inputs;
  // The whole path is kept, so that inputs outside the root are where they are expected.
  const root = join(scratch, graph.root.slice(parse(graph.root).root.length));
  const isKnown =
    plugins.length === 0 && kustomizations.every((node) => node.undetermined === undefined);
  const filter = (source: string): boolean => !['.git', 'node_modules'].includes(basename(source));
  mkdirSync(root, { recursive: true });
  if (!isKnown) cpSync(graph.root, root, { recursive: true, verbatimSymlinks: true, filter });

  for (const { path } of [...files, ...folders]) {
    const [source, copy] = [graph.disk.absolute(path), join(root, path)];
    if (!existsSync(source) || existsSync(copy)) continue;
    cpSync(source, copy, { recursive: true, dereference: true, filter });
  }
  for (const { path, link = path } of links.toSorted((a, b) => a.path.length - b.path.length)) {
    const copy = join(root, link);
    if (existsSync(copy)) continue;
    mkdirSync(dirname(copy), { recursive: true });
    rmSync(copy, { force: true });
    symlinkSync(join(root, path), copy);
  }
  return root;
}
