// What a build does when a chart in the repository has a values schema that needs the network.
import { printable } from '@ws-shared/system';
import { unfetched, unreached, type Unfetched, type UnreachedRemote } from '../fetch/failure.js';
import { fileAt, isOnNetwork, mayHoldSchema, urlsInSchemas } from '../fetch/remote-schemas.js';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';

/** What the schemas of the charts among the inputs refer to, in a subchart or an archive too. */
function schemaUrls({ disk, engine }: Repository, inputs: Inputs): Promise<string[]> {
  const paths = disk.paths(inputs).filter(mayHoldSchema);
  if (paths.length === 0) return Promise.resolve([]);
  const key = paths.map((path) => [path, disk.file(path).digest]);
  const files = paths.map((path) => ({ path, bytes: disk.file(path).bytes ?? Buffer.of() }));
  return engine.query('remote schemas', key, () =>
    files.flatMap(({ path, bytes }) => urlsInSchemas(path, () => bytes)),
  );
}

export interface RemoteSchemas {
  /** Undefined if there are none. */
  treatment?: 'fetch' | 'drop';
  unfetched: Unfetched[];
}

/** `lost` is the remote input that earlier plans of this run failed to get. */
export async function remoteSchemas(
  repo: Repository,
  inputs: Inputs,
  lost: readonly UnreachedRemote[],
): Promise<RemoteSchemas> {
  const urls = await schemaUrls(repo, inputs);
  const { disk } = repo;
  // Helm would quote from such a file. One that does not exist is for Helm to refuse.
  const opensFile = urls.map(fileAt).some((file) => file && disk.observer.follow(disk.real(file)));
  if (opensFile) return { treatment: 'drop', unfetched: [] };
  if (!urls.some(isOnNetwork)) return { unfetched: [] };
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
