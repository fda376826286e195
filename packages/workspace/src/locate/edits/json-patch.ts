import { entriesAt, field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { child, startsWith, updated, withField, type Traced } from '../traced.js';

function pointerAt(operation: Traced, key: string): FieldPath {
  return (textAt(operation.value, key) ?? '')
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Inserts an item, or without one removes it. Later items keep their places in the source. */
function spliced(target: Traced, list: FieldPath, step: unknown, item?: Traced): Traced {
  const old = listAt(target.value, ...list);
  const index = step === '-' ? old.length : Number(step);
  return {
    value: updated(target.value, list, () =>
      item ? old.toSpliced(index, 0, item.value) : old.toSpliced(index, 1),
    ),
    locate: (path) => {
      const asked = startsWith(path, list) ? Number(path[list.length]) : NaN;
      if (!(asked >= index)) return target.locate(path);
      const rest = path.slice(list.length + 1);
      if (item && asked === index) return item.locate(rest);
      return target.locate([...list, asked + (item ? -1 : 1), ...rest]);
    },
  };
}

function added(target: Traced, at: FieldPath, source: Traced): Traced {
  const parent = at.slice(0, -1);
  return Array.isArray(field(target.value, ...parent))
    ? spliced(target, parent, at.at(-1), source)
    : withField(target, at, source);
}

function removed(target: Traced, at: FieldPath, operation: Traced): Traced {
  const parent = at.slice(0, -1);
  if (Array.isArray(field(target.value, ...parent))) return spliced(target, parent, at.at(-1));
  return {
    value: updated(target.value, parent, (map) =>
      Object.fromEntries(entriesAt(map).filter(([key]) => key !== at.at(-1))),
    ),
    locate: (path) => (startsWith(path, at) ? operation.locate([]) : target.locate(path)),
  };
}

export function applyOperation(target: Traced, operation: Traced): Traced {
  const [at, from] = [pointerAt(operation, 'path'), pointerAt(operation, 'from')];
  switch (textAt(operation.value, 'op')) {
    case 'add':
      return added(target, at, child(operation, 'value'));
    case 'replace':
      return withField(target, at, child(operation, 'value'));
    case 'remove':
      return removed(target, at, operation);
    case 'copy':
      return added(target, at, child(target, ...from));
    case 'move':
      return added(removed(target, from, operation), at, child(target, ...from));
    default:
      return target;
  }
}
