// Reads which values Helm's words are about.
import { entriesAt, field } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { holdsVariable } from '@ws-shared/routing/snapshot';

export interface SchemaComplaint {
  /** It starts at the values of the outermost chart. */
  path: FieldPath;
  message: string;
  /** Filling in a `${VARIABLE}` may settle it. */
  isAboutVariable: boolean;
  /** It is about one of several forms that a value may take, so the others may fit instead. */
  isAlternative: boolean;
}

/** How many steps of the path the values spell. */
export function depthIn(values: unknown, path: FieldPath): number {
  const [step, ...rest] = path;
  if (step === undefined || typeof values !== 'object' || values === null) return 0;
  return step in values ? 1 + depthIn((values as Record<string, unknown>)[step], rest) : 0;
}

function keyPaths(values: unknown): string[][] {
  return entriesAt(values).flatMap(([key, one]) => [
    [key],
    ...keyPaths(one).map((path) => [key, ...path]),
  ]);
}

/**
 * Helm heads each chart's complaints with its name or alias, and says nothing of the charts above it.
 * The outermost chart comes first if it has any, and may have the name of its dependency.
 */
function inChart(values: unknown, chart: string, isFirst: boolean, path: FieldPath): FieldPath {
  const nested = keyPaths(values)
    .filter((keys) => keys.at(-1) === chart)
    .sort((a, b) => a.length - b.length);
  const starts = isFirst ? [[], ...nested] : [...nested, ...(path[0] === 'global' ? [[]] : [])];
  const depth = (start: FieldPath): number => depthIn(field(values, ...start), path);
  const [start = [chart]] = starts.sort((a, b) => depth(b) - depth(a));
  return [...start, ...path];
}

function pointerPath(pointer: string): FieldPath {
  return pointer
    .split('/')
    .slice(1)
    .map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
    );
}

const COMPLAINT = /^(\s*)- at '([^']*)': (.+)/;
const HEADING = /^(?:validation|'\w+Of') failed/;

/**
 * Each thing that a values schema refuses. `values` are the release's, merged, and `outermost` is
 * the name of its chart, where that is known.
 */
export function schemaComplaints(
  said: string,
  values: unknown,
  outermost?: string,
): SchemaComplaint[] {
  const [, ...sections] = said.split(/^([^\s:]+):$/m);
  return sections.flatMap((chart, index) => {
    if (index % 2 === 1) return [];
    const isFirst = index === 0 && chart === (outermost ?? chart);
    const groups: SchemaComplaint[][] = [];
    let choiceDepth = Infinity;
    for (const line of sections[index + 1]?.split('\n') ?? []) {
      const [, indent, pointer = '', message = ''] = COMPLAINT.exec(line) ?? [];
      if (indent === undefined) continue;
      if (indent.length <= choiceDepth) {
        groups.push([]);
        choiceDepth = /^'(?:one|any)Of'/.test(message) ? indent.length : Infinity;
      }
      if (HEADING.test(message) && !/subschemas .* matched/.test(message)) continue;
      const unknown = /^additional properties '([^']+)'/.exec(message)?.[1];
      const steps = [...pointerPath(pointer), ...(unknown ? [unknown] : [])];
      const path = inChart(values, chart, isFirst, steps);
      const value = unknown ?? field(values, ...path);
      groups.at(-1)?.push({
        path,
        message,
        isAboutVariable: holdsVariable(typeof value === 'string' ? value : message),
        isAlternative: choiceDepth < Infinity,
      });
    }
    return groups.flatMap((group) => {
      const isAboutVariable = group.some((one) => one.isAboutVariable);
      return group.map((one) => ({ ...one, isAboutVariable }));
    });
  });
}

/** The value that a failed template was reading, or else the only one that its message names. */
export function valueNamed(said: string, values: unknown): FieldPath | undefined {
  const template = [...said.matchAll(/[\w./-]+?(?=\/templates\/)/g)].at(-1)?.[0] ?? '';
  const start = template.split('/charts/').slice(1);
  const read = [...said.matchAll(/ at <\$?\.Values\.([\w.]+)>/g)].at(-1)?.[1];
  if (read) {
    const path = [...start, ...read.split('.')];
    return depthIn(values, path) > start.length ? path : undefined;
  }
  const message = /execution error at \([^)]*\):([^]*)/.exec(said)?.[1] ?? '';
  const paths = keyPaths(field(values, ...start));
  for (const word of message.match(/\w[\w-]*(?:\.\w[\w-]*)*/g) ?? []) {
    const name = word.replace(/^Values\./, '');
    // A plain word is more likely prose than a key.
    if (!/\.|[a-z][A-Z]/.test(name)) continue;
    const [path, second] = paths.filter((keys) => `.${keys.join('.')}`.endsWith(`.${name}`));
    if (path && !second) return [...start, ...path];
  }
  return undefined;
}
