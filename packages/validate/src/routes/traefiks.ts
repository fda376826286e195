import { groupBy } from '@ws-shared/collections';
import { traefiksOf, type Origin, type Traefik } from '@ws-shared/routing';
import { openWorkspace, type Workspace, type WorkspaceOptions } from '@ws-shared/workspace';
import { locatePlace } from './trace.js';

export interface SettingsSource {
  from: Origin['from'];
  /** Such as `the arguments of Deployment traefik/traefik`. Null for our own defaults. */
  source: string | null;
  file: string | null;
  line: number | null;
  /** The settings that come from it. Empty for all the rest. */
  settings: string[];
}

/** A Traefik, and where its settings came from. */
export interface ShownTraefik {
  name: string;
  version: string;
  entrypoints: string[];
  providers: string[];
  sources: SettingsSource[];
}

export async function showTraefik(workspace: Workspace, traefik: Traefik): Promise<ShownTraefik> {
  const exceptions = [
    ...Object.entries(traefik.origins),
    ...Object.entries(traefik.entrypoints).flatMap(([name, { origin }]) =>
      origin ? [[`entrypoint ${name}`, origin] as const] : [],
    ),
  ].filter(
    ([, { from, source }]) => from !== traefik.origin.from || source !== traefik.origin.source,
  );
  const show = async (
    { from, source, file, line, deployed }: Origin,
    settings: string[],
  ): Promise<SettingsSource> => ({
    from,
    source: source ?? null,
    ...(deployed
      ? await locatePlace(workspace, { subject: deployed, path: ['spec'] })
      : { file: file ?? null, line: line ?? null }),
    settings,
  });
  const groups = [...groupBy(exceptions, ([, { from, source }]) => `${from} ${source}`).values()];
  return {
    name: traefik.name,
    version: traefik.version,
    entrypoints: Object.keys(traefik.entrypoints),
    providers: Object.keys(traefik.providers),
    sources: await Promise.all([
      show(traefik.origin, []),
      ...groups.map((group) =>
        show(
          group[0][1],
          group.map(([name]) => name),
        ),
      ),
    ]),
  };
}

/** The Traefiks of each cluster or environment. An overlay in neither counts only if it runs one. */
export async function listTraefiks(
  root: string,
  options: WorkspaceOptions,
): Promise<(ShownTraefik & { environment: string | null })[]> {
  const workspace = await openWorkspace(root, options);
  const units = workspace.units.filter(({ isDeployed }) => isDeployed || !workspace.hasDeployers);
  const all = (await workspace.snapshots(units)).flatMap((snapshot) =>
    traefiksOf(snapshot)
      .filter(
        ({ origin }) => snapshot.isDeployed || snapshot.cluster !== null || origin.from === 'read',
      )
      .map(async (traefik) => ({
        environment: snapshot.cluster,
        ...(await showTraefik(workspace, traefik)),
      })),
  );
  return Promise.all(all);
}
