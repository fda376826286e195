import { listAt, resourceId, textAt } from '@ws-shared/manifests';
import {
  containersOf,
  objectsOfKind,
  podTemplatePath,
  type Deployed,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

/** A workload that mounts each claim, by the claim's id. A volume that no container mounts does not count. */
function mountedClaims({ resources }: Snapshot): Map<string, Deployed> {
  const mounted = resources.flatMap((workload) => {
    const { resource } = workload;
    const path = podTemplatePath(resource);
    if (path === undefined) return [];
    const mounts = containersOf({ workload, path })
      .flatMap(({ container }) =>
        ['volumeMounts', 'volumeDevices'].map((key) => listAt(container, key)),
      )
      .flatMap((list) => list.map((mount) => textAt(mount, 'name')));
    return listAt(resource, ...path, 'spec', 'volumes').flatMap((volume) => {
      const name = textAt(volume, 'persistentVolumeClaim', 'claimName');
      if (name === undefined || !mounts.includes(textAt(volume, 'name'))) return [];
      const metadata = { name, namespace: namespaceOf(resource) };
      const id = resourceId({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata });
      return [[id, workload] as const];
    });
  });
  return new Map(mounted);
}

function withId(objects: readonly Deployed[], id: string): Deployed | undefined {
  return objects.find(({ resource }) => resourceId(resource) === id);
}

export const claimNotMounted: Rule = {
  id: 'claim-not-mounted',
  severity: 'warning',
  needsBase: true,
  summary: 'After a change, no pod mounts a claim any more.',
  explanation: `The data is still in the PersistentVolumeClaim, but the application starts without it, and whatever
it writes is lost with its pod. For example, this happens when a new version of a chart expects the
claim's name under another key of its values.

The rule runs only with \`--base\`. If the change removes the claim itself, [data-loss](data-loss.md)
reports that instead.`,
  remedy: 'Mount the claim again. If its data is no longer needed, remove the claim.',
  acrossOverlays: true,
  check(snapshot) {
    const { before } = snapshot;
    if (before === undefined) return [];
    const now = mountedClaims(snapshot);
    const unseenIn = ({ unseen }: Snapshot, unit: string): number =>
      unseen.filter((part) => part.unit === unit).length;
    return [...mountedClaims(before)].flatMap(([id, was]): DraftFinding | [] => {
      if (now.has(id) || unseenIn(snapshot, was.unit) > unseenIn(before, was.unit)) return [];
      const [claim, earlier] = [snapshot, before].map((side) =>
        withId(objectsOfKind(side, 'PersistentVolumeClaim'), id),
      );
      const workload = withId(snapshot.resources, resourceId(was.resource));
      const subject = workload ?? claim;
      // A Job that has run is removed without harm to what it wrote.
      if (!subject || (earlier && !claim) || (!workload && was.resource.kind === 'Job')) return [];
      const message = `no pod mounts ${id} any more, as ${resourceId(was.resource)} did`;
      return { subject, path: ['metadata', 'name'], message };
    });
  },
};
