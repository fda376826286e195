import { memoized } from '@ws-shared/collections';
import { certificateOrders, type IssuerReference } from '@ws-shared/routing/certificates';
import {
  lookUp,
  objectsOfKind,
  type Deployed,
  type Lookup,
  type Reference,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { namespaceOf } from './reading.js';

export interface IssuerUse {
  subject: Deployed;
  issuer: IssuerReference;
  reference: Reference;
  lookup: Lookup;
}

/** Each object that has cert-manager issue something, with its issuer. */
export const issuerUses = memoized((snapshot: Snapshot): IssuerUse[] =>
  ['Certificate', 'Ingress', 'Gateway']
    .flatMap((kind) => objectsOfKind(snapshot, kind))
    .flatMap((subject) => {
      const { issuer, orders } = certificateOrders(subject.resource);
      if (!issuer || orders.length === 0) return [];
      const { kind, name, group } = issuer;
      const namespace = kind === 'ClusterIssuer' ? undefined : namespaceOf(subject.resource);
      const reference = { kind, name, namespace, from: subject };
      const lookup: Lookup =
        group === 'cert-manager.io'
          ? lookUp(snapshot, reference)
          : { state: 'unseen', reason: `it is an external issuer, of ${group}` };
      return { subject, issuer, reference, lookup };
    }),
);
