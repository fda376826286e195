import { listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { conflictKeys } from '@ws-shared/rules';

// It repeats the whole object.
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Only what the conflict rules read: status and managed fields are most of an object's size. */
function essentials({ apiVersion, kind, metadata, spec }: Resource): Resource {
  const { name, namespace, annotations } = metadata ?? {};
  const kept = Object.entries(annotations ?? {}).filter(([key]) => key !== LAST_APPLIED);
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, annotations: Object.fromEntries(kept) },
    spec,
  };
}

/** The cluster's route objects and Gateways, indexed so that a review never looks at unrelated ones. */
export class KnownRoutes {
  // As JSON, which takes a fraction of the memory. A review parses the few that it needs.
  readonly #textById = new Map<string, string>();
  readonly #idsByKey = new Map<string, string[]>();

  idsOf(kind: string): string[] {
    return [...this.#textById.keys()].filter((id) => id.startsWith(`${kind}/`));
  }

  put(object: Resource): void {
    const resource = essentials(object);
    const id = resourceId(resource);
    this.forget(id);
    this.#textById.set(id, JSON.stringify(resource));
    for (const key of conflictKeys(resource)) {
      const holders = this.#idsByKey.get(key);
      if (holders) holders.push(id);
      else this.#idsByKey.set(key, [id]);
    }
  }

  remove(object: Resource): void {
    this.forget(resourceId(object));
  }

  /** The Gateways that these routes attach to, with their classes. */
  gatewaysOf(routes: readonly Resource[]): Resource[] {
    const read = (ids: string[]): Resource[] =>
      [...new Set(ids)].flatMap((id) => this.#read(id) ?? []);
    const gateways = read(
      routes
        .filter(({ kind }) => kind === 'HTTPRoute')
        .flatMap((route) =>
          listAt(route, 'spec', 'parentRefs').map(
            (parent) =>
              `Gateway/${textAt(parent, 'namespace') ?? route.metadata?.namespace}/${textAt(parent, 'name')}`,
          ),
        ),
    );
    return [
      ...gateways,
      ...read(gateways.map((one) => `GatewayClass/${textAt(one, 'spec', 'gatewayClassName')}`)),
    ];
  }

  /** The objects that hold one of a resource's conflict keys, apart from its own stored version. */
  rivalsOf(resource: Resource, keys: readonly string[]): Resource[] {
    const ids = new Set(keys.flatMap((key) => this.#idsByKey.get(key) ?? []));
    ids.delete(resourceId(resource));
    return [...ids].flatMap((id) => this.#read(id) ?? []);
  }

  #read(id: string): Resource | undefined {
    const text = this.#textById.get(id);
    return text === undefined ? undefined : (JSON.parse(text) as Resource);
  }

  forget(id: string): void {
    const resource = this.#read(id);
    if (resource === undefined) return;
    this.#textById.delete(id);
    for (const key of conflictKeys(resource)) {
      const others = this.#idsByKey.get(key)?.filter((holder) => holder !== id) ?? [];
      if (others.length > 0) this.#idsByKey.set(key, others);
      else this.#idsByKey.delete(key);
    }
  }
}
