// What the rules need in order to hold an Application to its project, where a snapshot lacks either.
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { ReaderContext } from '../reader.js';

const SOURCE_ADDRESS = ['repoURL', 'path', 'chart', 'ref', 'targetRevision'];

function addressOf(source: unknown): unknown {
  return Object.fromEntries(entriesAt(source).filter(([key]) => SOURCE_ADDRESS.includes(key)));
}

/** A generated Application without the settings of its sources, which may be large. */
export function applicationOutline({ apiVersion, kind, metadata, spec }: Resource): Resource {
  const source = field(spec, 'source');
  return {
    apiVersion,
    kind,
    metadata,
    spec: {
      project: field(spec, 'project'),
      destination: field(spec, 'destination'),
      syncPolicy: field(spec, 'syncPolicy'),
      source: source ? addressOf(source) : undefined,
      sources: listAt(spec, 'sources').map(addressOf),
      sourceHydrator: field(spec, 'sourceHydrator'),
    },
  };
}

/** The project of an Application that deploys to another cluster, whose snapshot does not hold it. */
export function projectOf(
  { metadata, spec }: Resource,
  context: ReaderContext,
): Resource | undefined {
  const name = textAt(spec, 'project') ?? 'default';
  return context.find('AppProject', metadata?.namespace, name)?.resource;
}
