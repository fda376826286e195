// Finds where a repository uses its own copy of something that the submodule has.
import { posix } from 'node:path';
import { INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import type { FieldPath } from '@ws-shared/problems';
import { helmReleases, pathsNamed, type Release } from '@ws-shared/workspace/kustomization';
import { tidyPath, whyOffLimits, type Draft } from '../../files/index.js';
import { readableKustomization, type Kustomization } from '../../overlays/kustomization.js';

export const SHARED_CHART = `${SUBMODULE_PATH}/helm/${INGRESS_CHART}`;

export interface CopyUse {
  kustomization: Kustomization;
  /** The item of `components`, or the first release of the chart. */
  field: FieldPath;
  /** The copy's folder, and the submodule's, from the root. */
  copy: string;
  shared: string;
}

export function ingressReleases({ content }: Kustomization): Release[] {
  return helmReleases(content).filter(({ name, remote }) => name === INGRESS_CHART && !remote);
}

export function hasOtherCharts(kustomization: Kustomization): boolean {
  return helmReleases(kustomization.content).length > ingressReleases(kustomization).length;
}

function usesIn(kustomization: Kustomization): CopyUse[] {
  const use = (field: FieldPath, reference: string, shared: string): CopyUse => {
    const copy = tidyPath(posix.join(kustomization.folder, reference));
    return { kustomization, field, copy, shared };
  };
  const [release] = ingressReleases(kustomization);
  return [
    ...(release ? [use(release.field, release.chart, SHARED_CHART)] : []),
    ...pathsNamed(kustomization.content)
      .filter(({ field, reference }) => field[0] === 'components' && !reference.includes(':'))
      .map(({ field, reference }) =>
        use(
          field,
          reference,
          `${SUBMODULE_PATH}/kustomize/components/${posix.basename(reference)}`,
        ),
      ),
  ];
}

export function findCopyUses(draft: Draft, folders: readonly string[]): CopyUse[] {
  return folders
    .filter((folder) => !whyOffLimits(folder))
    .flatMap((folder) => readableKustomization(draft, folder) ?? [])
    .flatMap(usesIn)
    .filter(({ copy, shared }) => copy !== shared && draft.exists(shared));
}
