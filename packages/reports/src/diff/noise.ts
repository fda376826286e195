// What a chart upgrade changes in every object, or in thousands of lines, is summed up in a line each.
import { groupBy } from '@ws-shared/collections';
import { counted, firstFew } from '@ws-shared/problems';
import type { Diff, FieldChange, OverlayChange, ResourceChange } from '@ws-shared/validate/diff';

const CRD = 'CustomResourceDefinition/';
const VERSION_LABEL =
  /(?:^|\.)metadata\.labels(?:\["(?:helm\.sh\/chart|app\.kubernetes\.io\/version)"\]|\.chart)$/;

/** A StatefulSet's claim templates may not change, so a new label there stops the sync. */
function isVersionLabel({ field, before, after }: FieldChange): boolean {
  const isMoved = before !== undefined && after !== undefined;
  return isMoved && VERSION_LABEL.test(field) && !field.includes('volumeClaimTemplates');
}

const isCrd = ({ resource }: ResourceChange): boolean => resource.startsWith(CRD);

function droppedVersions({ resource, fields }: ResourceChange): string[] {
  return fields.flatMap(({ field, after }) => {
    const [, version, flag] = /^spec\.versions\[name=([^\]]+)\](\.served)?$/.exec(field) ?? [];
    const isDropped = version && (flag ? after === false : after === undefined);
    return isDropped ? `${version} of ${resource.slice(CRD.length)}` : [];
  });
}

function crdLine(crds: readonly ResourceChange[]): string {
  const parts = [...groupBy(crds, ({ change }) => change)].map(([change, group]) => {
    const names = new Set(group.map(({ resource }) => resource.slice(CRD.length)));
    return `${names.size} ${change} (${firstFew([...names], 2)})`;
  });
  const dropped = [...new Set(crds.flatMap(droppedVersions))];
  return `CRDs: ${parts.join(', ')}${dropped.length > 0 ? `; no longer served: ${firstFew(dropped)}` : ''}.`;
}

function labelLine(labelled: readonly ResourceChange[]): string {
  const moves = labelled
    .flatMap(({ fields }) => fields.filter(isVersionLabel))
    .map(({ before, after }) => `${String(before)} → ${String(after)}`);
  return `Version labels change on ${counted(labelled.length, 'resource')}: ${firstFew([...new Set(moves)], 2)}.`;
}

/** The units that still have something to show, and a line for each kind of noise. */
export function withoutNoise({ overlays }: Diff): { overlays: OverlayChange[]; lines: string[] } {
  const all = overlays.flatMap(({ resources }) => resources);
  const crds = all.filter(isCrd);
  const labelled = all.filter((one) => !isCrd(one) && one.fields.some(isVersionLabel));
  const random = [...new Set(overlays.flatMap((one) => one.random ?? []))];
  const rest = (one: ResourceChange): ResourceChange | [] => {
    const fields = one.fields.filter((field) => !isVersionLabel(field));
    const isOnlyLabels = fields.length === 0 && one.fields.length > 0 && !one.movedFrom;
    return isCrd(one) || isOnlyLabels ? [] : { ...one, fields };
  };
  return {
    overlays: overlays
      .map((overlay) => ({ ...overlay, resources: overlay.resources.flatMap(rest) }))
      .filter(({ resources }) => resources.length > 0),
    lines: [
      crds.length > 0 && crdLine(crds),
      labelled.length > 0 && labelLine(labelled),
      random.length > 0 &&
        `Random values, which differ between any two renders, are left out of ${firstFew(random)}.`,
    ].filter((line) => line !== false),
  };
}
