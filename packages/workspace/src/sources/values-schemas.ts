// What a build does when a chart in the repository has a values schema that needs the network.
import { readFileSync } from 'node:fs';
import { printable } from '@ws-shared/system';
import { unfetched, unreached, type Unfetched, type UnreachedRemote } from '../fetch/failure.js';
import { mayHoldSchema, needsNetwork } from '../fetch/remote-schemas.js';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';

/** Whether a chart among the inputs has a schema that needs the network, in a subchart or an archive too. */
function hasRemoteSchema({ contents, graph }: Repository, inputs: Inputs): boolean {
  return contents
    .paths(inputs)
    .filter(mayHoldSchema)
    .some((path) =>
      contents.fact(path, 'remote schema', () =>
        needsNetwork(
          path,
          () => graph.disk.file(path).bytes ?? readFileSync(graph.disk.absolute(path)),
        ),
      ),
    );
}

export interface RemoteSchemas {
  /** Undefined if there are none. */
  treatment?: 'fetch' | 'drop';
  unfetched: Unfetched[];
}

/** `lost` is the remote input that earlier plans of this run failed to get. */
export function remoteSchemas(
  repo: Repository,
  inputs: Inputs,
  lost: readonly UnreachedRemote[],
): RemoteSchemas {
  if (!hasRemoteSchema(repo, inputs)) return { unfetched: [] };
  const loss = lost.find(({ index }) => index === 'schema');
  return {
    treatment: repo.options.offline || loss ? 'drop' : 'fetch',
    unfetched: unfetched('a part of a values schema', loss && unreached(loss.reason)),
  };
}

/** Why Helm could not get a part of a schema, if that is what it failed of. */
export function unreachedSchema(stderr: string): UnreachedRemote | undefined {
  const said = /HTTP request (?:failed for|to) http.*/.exec(stderr)?.[0];
  return said === undefined ? undefined : { index: 'schema', reason: printable(said) };
}
