import { entriesAt, field, listAt, textAt } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import {
  LABEL_VALUE,
  misfit,
  NAMESPACE,
  OBJECT_NAME,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  quoted,
  required,
  type Format,
} from './formats.js';

const MAX_ANNOTATION_BYTES = 256 * 1024;
/** The server cuts a `generateName` to this length and appends five characters. */
const MAX_GENERATED_BASE = 58;
const DELETION_MODES = ['orphan', 'foregroundDeletion'];

function nameProblems(metadata: unknown, format: Format): Problem[] {
  const [name, prefix] = [textAt(metadata, 'name'), textAt(metadata, 'generateName')];
  if (name === undefined && prefix === undefined) return required(['metadata', 'name']);
  const asPrefix = {
    ...OBJECT_NAME,
    // The server overlooks a final hyphen, and the character before it too.
    fits: (text: string) =>
      OBJECT_NAME.fits(text.replace(/.-$/s, 'a')) &&
      (name !== undefined || OBJECT_NAME.fits(`${text.slice(0, MAX_GENERATED_BASE)}a`)),
  };
  return [
    ...misfit(name, format, ['metadata', 'name']),
    ...misfit(prefix, format === PATH_SEGMENT ? format : asPrefix, ['metadata', 'generateName']),
  ];
}

function keyProblems(key: string, map: 'labels' | 'annotations'): Problem[] {
  if (QUALIFIED_NAME.fits(map === 'annotations' ? key.toLowerCase() : key)) return [];
  return [{ path: ['metadata', map, key], message: `needs a key of ${QUALIFIED_NAME.rule}` }];
}

function labelProblems(metadata: unknown): Problem[] {
  return entriesAt(metadata, 'labels').flatMap(([key, value]) => [
    ...keyProblems(key, 'labels'),
    ...misfit(textAt(value), LABEL_VALUE, ['metadata', 'labels', key]),
  ]);
}

function annotationProblems(metadata: unknown): Problem[] {
  const annotations = entriesAt(metadata, 'annotations');
  const problems = annotations.flatMap(([key]) => keyProblems(key, 'annotations'));
  const size = annotations.reduce(
    (sum, [key, value]) => sum + Buffer.byteLength(key + (textAt(value) ?? '')),
    0,
  );
  if (size > MAX_ANNOTATION_BYTES) {
    problems.push({
      path: ['metadata', 'annotations'],
      message: `must be at most ${MAX_ANNOTATION_BYTES} bytes in all, but are ${size}`,
      fix: 'Move the long values elsewhere.',
    });
  }
  return problems;
}

function finalizerProblems(metadata: unknown): Problem[] {
  const names = listAt(metadata, 'finalizers').map((name) => textAt(name) ?? '');
  const problems = names.flatMap((name, index): Problem[] => {
    const path = ['metadata', 'finalizers', index];
    if (name.includes('/')) return misfit(name, QUALIFIED_NAME, path);
    if (name === 'kubernetes' || DELETION_MODES.includes(name)) return [];
    return [{ path, message: `must start with a domain and "/", but is ${quoted(name)}` }];
  });
  if (DELETION_MODES.every((mode) => names.includes(mode))) {
    const message = `must not hold both ${DELETION_MODES.join(' and ')}`;
    problems.push({ path: ['metadata', 'finalizers'], message, fix: 'Keep one of them.' });
  }
  return problems;
}

function ownerProblems(metadata: unknown): Problem[] {
  const owners = listAt(metadata, 'ownerReferences');
  const problems = owners.flatMap((owner, index): Problem[] => {
    const path = ['metadata', 'ownerReferences', index];
    const apiVersion = textAt(owner, 'apiVersion') ?? '';
    if (!/^(?:[^/]*\/)?[^/]+$/.test(apiVersion)) {
      return [{ path: [...path, 'apiVersion'], message: 'must be an API version such as apps/v1' }];
    }
    if (/^\/?v1$/.test(apiVersion) && textAt(owner, 'kind') === 'Event') {
      return [{ path, message: 'must not be an Event', fix: 'Remove it.' }];
    }
    return ['kind', 'name', 'uid'].flatMap((key) =>
      textAt(owner, key) === undefined ? required([...path, key]) : [],
    );
  });
  // The server drops repeats of a reference before it counts.
  const controllers = owners
    .filter((owner) => field(owner, 'controller') === true)
    .map((owner) => JSON.stringify(entriesAt(owner).sort()));
  if (new Set(controllers).size > 1) {
    const message = 'must not have more than one controller';
    problems.push({ path: ['metadata', 'ownerReferences'], message, fix: 'Keep one of them.' });
  }
  return problems;
}

export function metadataProblems(metadata: unknown, nameFormat = OBJECT_NAME): Problem[] {
  return [
    ...nameProblems(metadata, nameFormat),
    ...misfit(textAt(metadata, 'namespace'), NAMESPACE, ['metadata', 'namespace']),
    ...labelProblems(metadata),
    ...annotationProblems(metadata),
    ...finalizerProblems(metadata),
    ...ownerProblems(metadata),
  ];
}
