import { field, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Origin } from './origin.js';
import type { Traced } from './traced.js';

/** The path of a key or a text within `value` that equals `wanted`. */
function pathTo(value: unknown, wanted: unknown): FieldPath | undefined {
  if (typeof value === 'string') return value === wanted ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const rest = key === wanted ? [] : pathTo(inner, wanted);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/**
 * Another's chart, a remote base or a plugin could have made the resource. A field is put down to
 * the input that spells its value or its annotation key, or else to that input as a whole.
 */
export function standIn(resource: Resource, input: Traced): Origin {
  return {
    value: resource,
    spotOf: (path) => {
      const asked = path.at(-1) === 'suffix' ? path.slice(0, -1) : path;
      const wanted = asked[1] === 'annotations' ? asked[2] : field(resource, ...asked);
      return input.spotOf(pathTo(input.value, wanted) ?? []);
    },
    formerIds: [],
    standIn: true,
  };
}
