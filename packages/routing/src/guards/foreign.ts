// Reads the guards of another controller's route from its annotations and from policies.
import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import { apiGroup } from '../kinds.js';
import { nameOf, namespaceOf, textsOf, wordOf } from '../readers/fields.js';
import { matchesSelector } from '../readers/selector.js';
import type { Middleware, Route } from '../route.js';
import { objectsOfKind, unseenHolding, type Deployed, type Snapshot } from '../snapshot/index.js';
import { INGRESS_CONTROLLERS, POLICY_KINDS, type PolicyKind } from './controllers.js';

type Guarded = Pick<Route, 'deployed' | 'field' | 'className' | 'gateway'>;

function guard(reference: string, type: string | undefined, rest: Partial<Middleware>): Middleware {
  const isLogin = type !== undefined && type !== 'ipAllowList' && type !== 'plugin';
  const role = isLogin ? 'authentication' : undefined;
  return { reference, type, role, settings: {}, links: [], unresolved: [], ...rest };
}

function annotatedGuards(snapshot: Snapshot, { deployed, className = '' }: Guarded): Middleware[] {
  const ingressClass = objectsOfKind(snapshot, 'IngressClass').find(
    ({ resource }) => nameOf(resource) === className,
  );
  const controller = textAt(ingressClass?.resource, 'spec', 'controller');
  const named = INGRESS_CONTROLLERS.filter(({ name }) => name.test(controller ?? className));
  // A class such as `external`, which is not here, is taken to be the one that its annotations suit.
  const controllers = named.length > 0 || controller ? named : INGRESS_CONTROLLERS;
  const valueOf = (key: string): string => wordOf(deployed.resource.metadata?.annotations?.[key]);
  return controllers
    .flatMap(({ annotations }) => annotations)
    .filter(({ key }) => !/^(?:none)?$/.test(valueOf(key)))
    .filter(({ unless }) => !unless?.[1].test(valueOf(unless[0])))
    .map(({ key, type }) =>
      guard(key, type, {
        place: { subject: deployed, path: ['metadata', 'annotations', key] },
        allowList:
          type === 'ipAllowList'
            ? valueOf(key)
                .trim()
                .split(/\s*,\s*/)
            : undefined,
      }),
    );
}

const policiesByNamespace = memoized((snapshot: Snapshot) =>
  memoized(({ group, kind }: PolicyKind) =>
    groupBy(
      objectsOfKind(snapshot, kind).filter(({ resource }) => apiGroup(resource) === group),
      ({ resource }) => namespaceOf(resource),
    ),
  ),
);

/** An object that a policy may target, or one rule or listener of it. */
interface Target {
  kind: string;
  name: string;
  namespace: string;
  section?: string;
  object?: Deployed;
}

/** What a route's policies may target, the narrowest first. */
function targetsOf(snapshot: Snapshot, { deployed, field: path, gateway }: Guarded): Target[] {
  const { resource } = deployed;
  const withSection = (target: Target, section?: string): Target[] =>
    section === undefined ? [target] : [{ ...target, section }, target];
  const route = { kind: resource.kind, name: nameOf(resource), namespace: namespaceOf(resource) };
  const own = withSection(
    { ...route, object: deployed },
    textAt(resource, ...path.slice(0, 3), 'name'),
  );
  if (gateway === undefined) return own;
  const { name, namespace, listener } = gateway;
  const object = objectsOfKind(snapshot, 'Gateway').find(
    (one) => nameOf(one.resource) === name && namespaceOf(one.resource) === namespace,
  );
  return [...own, ...withSection({ kind: 'Gateway', name, namespace, object }, listener)];
}

function aimsAt(
  { resource: { spec } }: Deployed,
  { kind, name, section, object }: Target,
): boolean {
  const isNamed = [field(spec, 'targetRef'), ...listAt(spec, 'targetRefs')].some(
    (to) =>
      textAt(to, 'kind') === kind &&
      textAt(to, 'name') === name &&
      textAt(to, 'sectionName') === section,
  );
  const selects = (selector: unknown): boolean =>
    textAt(selector, 'kind') === kind && !!object && matchesSelector(selector, object.resource);
  return isNamed || (section === undefined && listAt(spec, 'targetSelectors').some(selects));
}

function policyGuards(snapshot: Snapshot, targets: Target[], row: PolicyKind): Middleware[] {
  const byNamespace = policiesByNamespace(snapshot)(row);
  const policies = targets.flatMap(
    (target) => byNamespace.get(target.namespace)?.filter((one) => aimsAt(one, target)) ?? [],
  );
  const last = policies.findIndex(({ resource }) => !field(resource.spec, 'mergeType'));
  const applied = row.overrides && last >= 0 ? policies.slice(0, last + 1) : policies;
  const unseen = targets
    .map(({ namespace }) => unseenHolding(snapshot, row.kind, namespace))
    .find(Boolean);
  if (applied.length === 0 && unseen)
    return [guard(`${row.kind} in ${unseen.file}`, undefined, {})];
  return applied.flatMap((deployed) =>
    row.fields.flatMap(({ path, type, holds, ranges }) => {
      const value = field(deployed.resource.spec, ...path) ?? undefined;
      if (value === undefined || holds?.(value) === false) return [];
      const allowList = ranges && textsOf(ranges(value));
      return guard(resourceId(deployed.resource), type, { deployed, allowList });
    }),
  );
}

export function foreignGuards(snapshot: Snapshot, route: Guarded): Middleware[] {
  if (route.deployed.resource.kind === 'Ingress') return annotatedGuards(snapshot, route);
  const targets = targetsOf(snapshot, route);
  return POLICY_KINDS.flatMap((row) => policyGuards(snapshot, targets, row));
}
