// What a kustomization lacks once an entry is left out, and which failures that can cause.
import type { Kustomization, Mention } from '../graph/index.js';
import type { BuildContext, UnitProblem } from './source.js';

/** An item of a list in a kustomization that a build goes without. */
export interface Gap {
  entry: Mention;
  /** The kinds of the objects that it would add. Missing if they could be any. */
  adds?: string[];
}

/** The lists whose items change no object of another item, with the kinds that they add. */
const SEPARABLE_LISTS: [RegExp, adds: string[] | undefined][] = [
  [/^(?:resources|bases|helmCharts|helmChartInflationGenerator)$/i, undefined],
  [/^configMapGenerator$/i, ['ConfigMap']],
  [/^secretGenerator$/i, ['Secret']],
  // These only tell kustomize which fields of custom resources refer to other objects.
  [/^(?:configurations|crds)$/i, []],
];

/** The item that must go for a build to do without a remote file. Undefined if none may. */
export function gapFor({ file, field }: Mention): Gap | undefined {
  const row = SEPARABLE_LISTS.find(([list]) => list.test(`${field[0]}`));
  return row && { entry: { file, field: field.slice(0, 2) }, adds: row[1] };
}

/**
 * Whether the kustomization in a folder may lack an object, of the given kind if there is one. A
 * base sees nothing of the overlay above it, but a component sees all of it.
 */
export function mayLack(
  nodes: readonly Kustomization[],
  gaps: readonly Gap[],
  folder: string,
  kind?: string,
): boolean {
  const fitting = gaps.filter(({ adds }) => !adds || adds.some((one) => one === (kind ?? one)));
  const reached = new Set(nodes.filter((node) => node.folder === folder));
  for (const { file, kind: type, edges } of reached) {
    if (fitting.some(({ entry }) => entry.file === file || type === 'Component')) return true;
    for (const node of nodes) if (edges.some(({ path }) => path === node.folder)) reached.add(node);
  }
  return false;
}

/** How kustomize says that it did not find an object, or a field of one that it reads from. */
const ABSENT_OBJECT =
  /no (?:resource )?matches|nothing selected by|failed to find unique target|cannot merge or replace|cannot be mapped to a field|is missing for replacement source/;
const ABSENT_KIND = /(?:merge patch "|for Id |selected by |replacement source )(\w+)\./;

/** A gap explains only an object that kustomize misses in a place that the gap would fill. */
export async function possibleCauses(
  stderr: string,
  { repo, inputs }: BuildContext,
  gaps: readonly Gap[],
): Promise<UnitProblem['excusedBy']> {
  const { Failure } = await import('../builds/failures/places.js');
  const { current } = new Failure(repo.graph, inputs, stderr);
  const kind = ABSENT_KIND.exec(stderr)?.[1];
  const isMissed =
    ABSENT_OBJECT.test(stderr) && mayLack(inputs.kustomizations, gaps, current, kind);
  return isMissed ? ['left-out', 'doubt'] : ['doubt'];
}

/** The faults that need no build to be seen, such as a local file that does not exist. */
export async function faultsInGraph({ repo, inputs }: BuildContext): Promise<UnitProblem[]> {
  const [{ Failure }, { structureProblems }] = await Promise.all([
    import('../builds/failures/places.js'),
    import('../builds/failures/structure.js'),
  ]);
  const problems = structureProblems(new Failure(repo.graph, inputs, ''));
  return problems.map((problem) => ({ ...problem, excusedBy: ['doubt'] }));
}
