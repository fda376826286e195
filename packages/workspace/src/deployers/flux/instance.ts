import { field, textAt, type Resource } from '@ws-shared/manifests';
import type { ReaderContext, Reading } from '../reader.js';
import { readKustomization } from './kustomization.js';

const PATH = ['spec', 'sync', 'path'];

/** The Flux operator makes a source and a Kustomization from an instance's `sync`. */
export async function readFluxInstance(
  instance: Resource,
  context: ReaderContext,
): Promise<Reading> {
  const sync = field(instance, 'spec', 'sync');
  const url = textAt(sync, 'url');
  if (url === undefined) return {};
  const kind = textAt(sync, 'kind') ?? 'GitRepository';
  // The instance's patches may switch submodules on, so we do not claim that they are off.
  const resource = {
    ...instance,
    kind,
    spec: { url, ref: { name: textAt(sync, 'ref') }, recurseSubmodules: true },
  };
  const kustomization = { ...instance, spec: { path: textAt(sync, 'path') } };
  const { units, unseen, problems } = await readKustomization(kustomization, context, {
    kind,
    name: textAt(sync, 'name') ?? 'flux-system',
    resource,
  });
  return {
    units: units?.map((unit) => ({ ...unit, field: PATH })),
    unseen: unseen?.map((one) => ({ ...one, field: PATH })),
    problems: problems?.map((problem) => ({ ...problem, path: PATH })),
  };
}
