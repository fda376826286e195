import { setTimeout as sleep } from 'node:timers/promises';
import { CustomObjectsApi, Watch, type KubeConfig } from '@kubernetes/client-node';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { log } from '../log.js';
import { KnownRoutes } from '../review/known-routes.js';
import { clientSettings, describeFailure } from './connect.js';
import type { WatchedKind } from './kinds.js';

const PAGE_SIZE = 250;
const WATCH_SECONDS = 300;
const PAUSE_MS = { first: 200, longest: 5_000 };

export interface ClusterView {
  /** Absent until each kind has been listed. While disconnected, the last known state. */
  known?: KnownRoutes;
  connected: boolean;
}

interface Page {
  items: object[];
  metadata?: { continue?: string; resourceVersion?: string };
}

/** The items of a list of a built-in kind do not say what they are. */
function asResource({ kind, group, version }: WatchedKind, item: object): Resource {
  return { ...item, apiVersion: `${group}/${version}`, kind };
}

/** Brings one kind up to date. Resolves with the version that it then has. */
async function list(config: KubeConfig, watched: WatchedKind, known: KnownRoutes): Promise<string> {
  const api = new CustomObjectsApi(clientSettings(config));
  const gone = new Set(known.idsOf(watched.kind));
  for (let token: string | undefined; ;) {
    const page = (await api.listClusterCustomObject({
      ...watched,
      limit: PAGE_SIZE,
      _continue: token,
    })) as Page;
    for (const resource of page.items.map((item) => asResource(watched, item))) {
      known.put(resource);
      gone.delete(resourceId(resource));
    }
    token = page.metadata?.continue;
    if (token) continue;
    for (const id of gone) known.forget(id);
    return page.metadata?.resourceVersion ?? '';
  }
}

/** Applies changes after `since` until the server ends the watch. Resolves with the last version. */
function follow(
  config: KubeConfig,
  watched: WatchedKind,
  known: KnownRoutes,
  since: string,
): Promise<string> {
  return new Promise((resolve, reject) => {
    let version = since;
    const query = {
      resourceVersion: since,
      allowWatchBookmarks: true,
      timeoutSeconds: WATCH_SECONDS,
    };
    const onEvent = (
      type: string,
      object: { message?: string; metadata?: { resourceVersion?: string } },
    ): void => {
      if (type === 'ERROR') return end(new Error(object.message));
      if (type === 'DELETED') known.remove(asResource(watched, object));
      else if (type !== 'BOOKMARK') known.put(asResource(watched, object));
      version = object.metadata?.resourceVersion ?? version;
    };
    // The server ends every watch on time, so one that lasts longer is a dead connection.
    const overdue = setTimeout(() => end(new Error('no answer')), (WATCH_SECONDS + 30) * 1000);
    const path = `/apis/${watched.group}/${watched.version}/${watched.plural}`;
    const request = new Watch(config).watch(path, query, onEvent, end);
    request.catch(end);

    function end(error: unknown): void {
      clearTimeout(overdue);
      request.then((controller) => controller.abort(), reject);
      if (error) reject(error);
      else resolve(version);
    }
  });
}

/**
 * Keeps the view current for as long as the process lives. The client's informer
 * is not used: it holds whole objects, lists them in one piece, and stops at the first failure.
 */
export function watchCluster(
  config: KubeConfig,
  kinds: readonly WatchedKind[],
  view: ClusterView,
): void {
  const known = new KnownRoutes();
  const [listed, connected] = [new Set<WatchedKind>(), new Set<WatchedKind>()];

  async function watch(watched: WatchedKind): Promise<never> {
    const name = `${watched.kind}${watched.kind.endsWith('s') ? 'es' : 's'}`;
    for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
      try {
        let version = await list(config, watched, known);
        listed.add(watched);
        connected.add(watched);
        if (listed.size === kinds.length) view.known = known;
        view.connected = connected.size === kinds.length;
        log('info', `listed the ${name}`, { count: known.idsOf(watched.kind).length });
        for (; ; pause = PAUSE_MS.first) {
          version = await follow(config, watched, known, version);
          await sleep(PAUSE_MS.first);
        }
      } catch (error) {
        // Events may have been missed, so it starts again from a full listing.
        connected.delete(watched);
        view.connected = false;
        log('warning', `cannot watch the ${name}; retrying`, { reason: describeFailure(error) });
        await sleep(pause * (0.5 + Math.random() / 2));
      }
    }
  }
  for (const watched of kinds) void watch(watched);
}
