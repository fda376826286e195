// The Applications of a snapshot, those that an ApplicationSet generates included.
import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Place } from '../rule.js';

export interface Application {
  /** The Application, or an outline of it if it is generated. */
  resource: Resource;
  /** The object in which it is written: the Application itself, or its ApplicationSet. */
  subject: Deployed;
}

/**
 * Argo CD's objects of a kind. The group is tested because other projects also have an Application.
 */
export function argoObjects(snapshot: Snapshot, kind: string): Deployed[] {
  return objectsOfKind(snapshot, kind).filter(
    ({ resource }) => apiGroup(resource) === 'argoproj.io',
  );
}

/**
 * Lists a snapshot's Applications. A snapshot without deployers has none, since an Application
 * there may be only a patch or a base.
 */
export const applicationsIn = memoized((snapshot: Snapshot): Application[] => {
  const { deployers } = snapshot;
  if (deployers === undefined) return [];
  const written = argoObjects(snapshot, 'Application').map((subject) => ({
    subject,
    resource: subject.resource,
  }));
  const generated = [...groupBy(deployers, ({ object }) => object)].flatMap(([subject, own]) =>
    subject?.resource.kind === 'ApplicationSet'
      ? [...groupBy(own, ({ id }) => id).values()].flatMap(([{ application: resource }]) =>
          resource ? { subject, resource } : [],
        )
      : [],
  );
  return [...written, ...generated];
});

/** Where a field of the Application is written. */
export function placeIn({ subject, resource }: Application, ...path: FieldPath): Place {
  return { subject, path: subject.resource === resource ? path : ['spec', 'template', ...path] };
}

export function projectName({ spec }: Resource): string {
  return textAt(spec, 'project') ?? 'default';
}

/** The paths of the sources that Argo CD reads. `sources` replaces `source`. */
export function sourcePaths({ spec }: Resource): FieldPath[] {
  if (field(spec, 'sourceHydrator')) return [['spec', 'sourceHydrator', 'drySource']];
  const several = listAt(spec, 'sources').map((_, index) => ['spec', 'sources', index]);
  return several.length > 0 ? several : [['spec', 'source']];
}
