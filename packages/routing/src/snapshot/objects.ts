import { cached, groupBy, memoized } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import { isKind } from '../kinds.js';
import { holdsVariable, normalised } from './names.js';
import type { Deployed } from './deployed.js';
import type { Snapshot } from './snapshot.js';
import { productsOf, type Entry } from './operators.js';

const byKind = memoized((resources: readonly Deployed[]) =>
  groupBy(
    resources.filter(({ resource }) => isKind(resource, resource.kind)),
    ({ resource }) => resource.kind,
  ),
);

export function objectsOfKind(
  { resources }: Pick<Snapshot, 'resources'>,
  kind: string,
): readonly Deployed[] {
  return byKind(resources).get(kind) ?? [];
}

const productsByKind = memoized((resources: readonly Deployed[]) =>
  groupBy(resources.flatMap(productsOf), ({ kind }) => kind),
);

/** What kustomize's generators add to the name of a ConfigMap or Secret. */
const CONTENT_HASH = /-[2456789bcdfghkmt]{10}$/;

/** The objects of one kind, by name. Each question takes constant time. */
export class KindIndex {
  readonly entries: Entry[];
  /** The entries whose name or namespace Flux has yet to fill in. */
  readonly withVariables: Entry[];
  private readonly groups = new Map<string, Map<string, Entry[]>>();

  constructor(resources: readonly Deployed[], kind: string) {
    const deployed = objectsOfKind({ resources }, kind).map((source): Entry => {
      const name = textAt(source.resource, 'metadata', 'name') ?? '';
      const namespace = textAt(source.resource, 'metadata', 'namespace');
      return { kind, name, namespace, source, isMade: false };
    });
    this.entries = [...deployed, ...(productsByKind(resources).get(kind) ?? [])];
    this.withVariables = this.entries.filter(
      ({ name, namespace, source }) =>
        source.hasVariables && (holdsVariable(name) || holdsVariable(namespace)),
    );
  }

  named(name: string): Entry[] {
    return this.by('name', (entry) => entry.name, name);
  }

  /**
   * The entries of that name in a namespace. Given no namespace, it finds the entries that have
   * none.
   */
  at(namespace: string | undefined, name: string): Entry[] {
    const place = (entry: Entry): string =>
      `${entry.isEverywhere ? '*' : (entry.namespace ?? '')}/${entry.name}`;
    return this.by('place', place, `${namespace ?? ''}/${name}`);
  }

  inNamespace(namespace: string): Entry[] {
    return this.by('namespace', (entry) => entry.namespace ?? '', namespace);
  }

  inUnit(unit: string, name: string): Entry[] {
    return this.by('unit', (entry) => `${entry.name}\n${entry.source.unit}`, `${name}\n${unit}`);
  }

  /**
   * Finds entries by `<namespace>-<name>` as Traefik writes it, or by `-<name>` if they have no
   * namespace.
   */
  withTraefikName(text: string): Entry[] {
    const key = ({ namespace = '', name }: Entry): string =>
      `${normalised(namespace)}-${normalised(name)}`;
    return this.by('traefik', key, text);
  }

  withNormalisedName(name: string): Entry[] {
    return this.by('normalised', (entry) => normalised(entry.name), name);
  }

  withHashAfter(name: string): Entry[] {
    const stem = (entry: Entry): string =>
      CONTENT_HASH.test(entry.name) ? entry.name.replace(CONTENT_HASH, '') : '';
    return this.by('stem', stem, name);
  }

  private by(index: string, keyOf: (entry: Entry) => string, key: string): Entry[] {
    return cached(this.groups, index, () => groupBy(this.entries, keyOf)).get(key) ?? [];
  }
}

const indexes = memoized<readonly Deployed[], Map<string, KindIndex>>(() => new Map());

export function indexOfKind(resources: readonly Deployed[], kind: string): KindIndex {
  return cached(indexes(resources), kind, () => new KindIndex(resources, kind));
}
