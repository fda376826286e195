import { posix } from 'node:path';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { isRecord } from '@ws-shared/manifests';
import { nearest, type Problem } from '@ws-shared/problems';
import type { Reference } from '../../graph/index.js';
import type { Failure } from './places.js';

function fixForMissing(failure: Failure, path: string): string {
  const isShared = isWithin(path, SUBMODULE_PATH);
  if (isShared && failure.graph.disk.namesIn(SUBMODULE_PATH).length === 0) {
    return `The shared submodule is not checked out. Run "git submodule update --init ${SUBMODULE_PATH}", or "ws-shared setup <url>" if it was never added.`;
  }
  const guess = nearest(posix.basename(path), failure.graph.disk.namesIn(posix.dirname(path)));
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  return isShared
    ? 'Correct the path, or pin a shared version that has it.'
    : 'Create it, correct the path or remove the entry.';
}

function referenceProblems(failure: Failure, reference: Reference): Problem[] {
  const { path, role } = reference;
  const { type } = failure.graph.disk.at(path);
  const problem = (message: string, fix: string): Problem[] => [
    { ...failure.at(reference), message, fix },
  ];
  if (type === 'missing') {
    const what = role === 'chart' ? `the chart ${path}` : path;
    return problem(`${what} does not exist`, fixForMissing(failure, path));
  }
  if (type === 'folder' && ['resource', 'component', 'plugin'].includes(role)) {
    return problem(`${path} has no kustomization.yaml`, 'Add one there, or list its files.');
  }
  if (type === 'folder' && role !== 'chart') {
    return problem(`${path} is a folder, where a file is expected`, 'Name the file.');
  }
  return [];
}

function edgeProblems(failure: Failure, edge: Reference): Problem[] {
  const target = failure.graph.node(edge.path);
  const isComponent = target.kind === 'Component';
  if (target.problem || edge.field.length === 0 || isComponent === (edge.role === 'component')) {
    return [];
  }
  const list = isComponent ? 'components' : 'resources';
  const message = `${edge.path} is a ${target.kind}, but is listed under ${edge.field[0]}`;
  return [{ ...failure.at(edge), message, fix: `List it under ${list}.` }];
}

/** Faults that show in the graph itself, whichever of them kustomize met first. */
export function structureProblems(failure: Failure): Problem[] {
  const { cycle, kustomizations } = failure.inputs;
  const problems = kustomizations.flatMap((node) => [
    ...node.inputs.flatMap((input) => referenceProblems(failure, input)),
    ...node.edges.flatMap((edge) => edgeProblems(failure, edge)),
  ]);
  if (cycle === undefined) return problems;
  const message = `this entry closes a cycle: ${cycle.path} ends up including itself`;
  const fix = 'Remove it, and move what both need into a base of its own.';
  return [{ ...failure.at(cycle), message, fix }, ...problems];
}

function objectProblems(failure: Failure, file: string, documents: unknown[]): Problem[] {
  return documents.flatMap((document, index) => {
    if (document === null || Array.isArray(document)) return [];
    const { kind, metadata } = isRecord(document) ? document : ({} as Record<string, unknown>);
    if (String(kind).endsWith('List')) return [];
    const lacks = !kind ? 'kind' : !(isRecord(metadata) && metadata.name) && 'metadata.name';
    if (!lacks) return [];
    const place = failure.at({ file, field: kind ? ['metadata'] : [] }, index);
    return [{ ...place, message: `this resource has no ${lacks}`, fix: 'Add it.' }];
  });
}

/** Files that are not YAML, or not Kubernetes objects. */
export function contentProblems(failure: Failure): Problem[] {
  if (
    !/yaml|json|missing (?:kind|metadata|Resource metadata)|unable to parse/i.test(failure.stderr)
  ) {
    return [];
  }
  const files = failure.inputs.files.filter(({ role }) => role !== 'data');
  return files.flatMap(({ path, role }) => {
    const { documents, problems } = failure.parse(path);
    // kustomize lets a key be repeated in some files; it says so where it does not.
    const faults = problems.filter(
      ({ message }) =>
        !message.includes('duplicated') || /already (?:defined|set)/.test(failure.stderr),
    );
    return [...faults, ...(role === 'resource' ? objectProblems(failure, path, documents) : [])];
  });
}
