import type { Resource } from '@ws-shared/manifests';
import type { ResolvedEntry } from '../resolve/entry.js';
import type { Host } from '../resolve/hosts.js';
import type { Metadata } from '../resolve/metadata.js';
import { ownSource } from '../resolve/settings.js';
import type { CompoundSource, NoteSources } from '../sources.js';

/** What the resources of one entry are rendered from. */
export interface Rendering {
  entry: ResolvedEntry;
  note: NoteSources;
}

/** `compound` has the sources of the annotations that are put together from several values. */
export function renderMetadata(
  { entry, note }: Rendering,
  name: string,
  {
    namespace = entry.namespace,
    annotations,
    compound,
  }: { namespace?: string; annotations?: Metadata; compound?: Record<string, CompoundSource> } = {},
): Resource['metadata'] {
  const toRecord = (map: Metadata): Record<string, string> =>
    note(Object.fromEntries([...map].map(([key, { value }]) => [key, value])), () => ({
      ...Object.fromEntries([...map].map(([key, { source }]) => [key, source])),
      ...compound,
    }));
  const metadata = {
    name,
    ...(namespace && { namespace }),
    ...(entry.labels.size > 0 && { labels: toRecord(entry.labels) }),
    ...(annotations && annotations.size > 0 && { annotations: toRecord(annotations) }),
  };
  return note(metadata, () => ({
    name: ownSource(entry, 'ingress', 'name'),
    namespace: ownSource(entry, 'service', 'namespace'),
  }));
}

export function hostSource({ source, suffix }: Host): CompoundSource {
  return { whole: source, parts: { suffix: suffix?.source } };
}

export function renderHosts({ note }: Rendering, hosts: readonly Host[]): string[] {
  return note(
    hosts.map(({ name }) => name),
    () => Object.fromEntries(hosts.map(hostSource).entries()),
  );
}
