import { field, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** The path of a value, or undefined where a default of the chart applies. */
export type Source = FieldPath | undefined;

/** For text that is put together from several values, such as a host or a list of middlewares. */
export interface CompoundSource {
  whole: Source;
  parts: Record<string | number, Source>;
}

type FieldSources = Record<string | number, Source | CompoundSource>;

/**
 * Notes which values the fields of a map or list came from, and returns that map or list. The
 * sources are a function, so that a rendering which does not ask for them never works them out.
 */
export type NoteSources = <Part extends object>(part: Part, sources: () => FieldSources) => Part;

export const ignoreSources: NoteSources = (part) => part;

/** The sources of a list's items, by their position. */
export function itemSources(items: readonly { source: Source }[]): Record<number, Source> {
  return { ...items.map(({ source }) => source) };
}

/** Remembers what is noted during one rendering. */
export class SourceNotes {
  private readonly notes = new WeakMap<object, FieldSources>();

  readonly note: NoteSources = (part, sources) => {
    this.notes.set(part, sources());
    return part;
  };

  /** The source of the field, or else of the nearest field above it that has one. */
  find(resource: Resource, path: FieldPath): Source {
    let found: Source;
    let part: unknown = resource;
    for (const [depth, step] of path.entries()) {
      if (typeof part !== 'object' || part === null) break;
      const noted = this.notes.get(part)?.[step];
      const isCompound = noted !== undefined && 'parts' in noted;
      found = (isCompound ? (noted.parts[path[depth + 1] ?? ''] ?? noted.whole) : noted) ?? found;
      part = field(part, step);
    }
    return found;
  }
}
