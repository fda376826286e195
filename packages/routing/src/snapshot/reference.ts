import { middlewareReference } from '@ws-shared/core/naming';
import type { Deployed } from './deployed.js';
import type { Unseen } from './snapshot.js';

export interface ObjectName {
  kind: string;
  name: string;
  /** Missing for a kind without namespaces, or when it is not known. */
  namespace?: string;
}

export interface Reference {
  kind: string;
  /** An object's name, or Traefik's name for it, such as `shop-login@kubernetescrd`. */
  name: string;
  /** Missing for a kind without namespaces, or when it is decided as `from` is applied. */
  namespace?: string;
  /** The object that holds the reference. */
  from?: Deployed;
}

export interface Found {
  state: 'found';
  /** Missing when an operator makes it, or the cluster is said to have it. */
  object?: Deployed;
  /** The Certificate, ExternalSecret or the like that has an operator make it. */
  madeBy?: Deployed;
}

export interface Absent {
  state: 'absent';
  /**
   * - `removed`: the object was there at the base, which proves that the reference is broken.
   * - `namesake`: the object is here under another namespace, kind or prefix, which proves it too.
   * - `others`: the units define other objects of its kind, so the reference is only likely to be
   *   broken.
   */
  evidence: 'removed' | 'namesake' | 'others';
  /** What the reference probably means, whatever the evidence. */
  namesake?: Namesake;
  /** What it resolved to at the base. */
  was?: Deployed;
}

export interface NotSeen {
  state: 'unseen';
  /** A clause that stands alone. */
  reason: string;
  /** The part of the cluster that could supply it, if that is the reason. */
  unseen?: Unseen;
  /** Nothing that we know of could supply it, but nothing shows that the units should. */
  hasNoSupplier?: true;
  /** Clusters usually come with it, so even a new reference to it is no cause for a warning. */
  isUsual?: true;
}

export type Lookup = Found | Absent | NotSeen;

/** The object that a reference which does not resolve was meant for. */
export interface Namesake extends ObjectName {
  /** The object, or the one that has an operator make it. */
  object: Deployed;
  differs: 'namespace' | 'kind' | 'name';
}

/**
 * Names what is referred to, such as `Service shop/web`. A Middleware goes by Traefik's name for
 * it, however it is referred to.
 */
export function describeReference({ kind, name, namespace }: Reference): string {
  if (!namespace || name.includes('@')) return `${kind} ${name}`;
  return `${kind} ${kind === 'Middleware' ? middlewareReference(namespace, name) : `${namespace}/${name}`}`;
}

/** Says why the object is absent, such as `this change takes away Service shop/web`. */
export function describeAbsence(reference: Reference, { evidence, namesake }: Absent): string {
  const { kind, name, namespace } = reference;
  if (evidence === 'removed') return `this change takes away ${describeReference(reference)}`;
  if (evidence === 'others' || !namesake)
    return `no unit defines the ${describeReference(reference)}`;
  if (namesake.differs === 'kind')
    return `there is no ${kind} ${name}, only the ${namesake.kind} of that name`;
  if (namesake.differs === 'name')
    return `there is no ${kind} ${name}: here it is named ${namesake.name}`;
  const place = `${kind} ${namesake.name} is in namespace ${namesake.namespace}`;
  if (name.includes('@')) return `${place}, so Traefik does not know it as ${name}`;
  return `${place}, but ${kind === 'Service' ? 'the route looks for it' : 'is looked for'} in ${namespace}`;
}
