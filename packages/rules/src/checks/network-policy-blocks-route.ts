import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, matchesSelector, resourceId, textAt } from '@ws-shared/manifests';
import { apiGroup, type Route, type Traefik } from '@ws-shared/routing';
import {
  containerPort,
  lookUp,
  objectsOfKind,
  unseenHolding,
  type Deployed,
  type PodTemplate,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';

/** Whether a connection is allowed, or `undefined` where the manifests do not tell. */
type Answer = boolean | undefined;

const some = (answers: Answer[]): Answer =>
  answers.includes(true) || (answers.includes(undefined) ? undefined : false);
const every = (answers: Answer[]): Answer =>
  !answers.includes(false) && (answers.includes(undefined) ? undefined : true);

/** One end of a connection. */
interface Pods {
  namespace?: string;
  labels?: ReadonlyMap<string, string>;
}

interface Connection {
  traefik: Pods;
  pod: PodTemplate;
  /** The Service's port. */
  port: unknown;
}

const DIRECTIONS = {
  Ingress: { rules: 'ingress', peers: 'from' },
  Egress: { rules: 'egress', peers: 'to' },
} as const;
type Direction = keyof typeof DIRECTIONS;

function keysIn(selector: unknown): unknown[] {
  const expressions = listAt(selector, 'matchExpressions').map((one) => field(one, 'key'));
  return [...Object.keys(field(selector, 'matchLabels') ?? {}), ...expressions];
}

function selects(selector: unknown, labels: Pods['labels']): Answer {
  if (keysIn(selector).length === 0) return true;
  return labels && matchesSelector(selector, Object.fromEntries(labels));
}

const NAME_LABEL = 'kubernetes.io/metadata.name';

function selectsNamespace(snapshot: Snapshot, selector: unknown, name: string | undefined): Answer {
  if (name === undefined) return selects(selector, undefined);
  const found = lookUp(snapshot, { kind: 'Namespace', name });
  const defined = found.state === 'found' ? found.object?.resource : undefined;
  if (!defined && keysIn(selector).some((key) => key !== NAME_LABEL)) return undefined;
  return matchesSelector(selector, { ...defined?.metadata?.labels, [NAME_LABEL]: name });
}

function isPeer(snapshot: Snapshot, peer: unknown, policy: Deployed, other: Pods): Answer {
  // Whether an address range covers pods depends on the network plugin.
  if (field(peer, 'ipBlock')) return undefined;
  const namespaces = field(peer, 'namespaceSelector');
  const isBeside =
    other.namespace === undefined ? undefined : other.namespace === namespaceOf(policy.resource);
  return every([
    namespaces ? selectsNamespace(snapshot, namespaces, other.namespace) : isBeside,
    selects(field(peer, 'podSelector'), other.labels),
  ]);
}

function isPort(allowed: unknown, { pod, port }: Connection): boolean {
  const protocol = textAt(allowed, 'protocol') ?? 'TCP';
  if (protocol !== (textAt(port, 'protocol') ?? 'TCP')) return false;
  const [first, last] = [field(allowed, 'port'), field(allowed, 'endPort')];
  if (!first) return true;
  const target = containerPort(pod, port) ?? 0;
  const number = containerPort(pod, { targetPort: first, protocol }) ?? Infinity;
  return target >= number && target <= (typeof last === 'number' ? last : number);
}

function restricts({ resource }: Deployed, direction: Direction): boolean {
  const types = listAt(resource, 'spec', 'policyTypes');
  if (types.length > 0) return types.includes(direction);
  return direction === 'Ingress' || listAt(resource, 'spec', 'egress').length > 0;
}

const policiesByNamespace = memoized((snapshot: Snapshot) =>
  groupBy(objectsOfKind(snapshot, 'NetworkPolicy'), ({ resource }) => namespaceOf(resource)),
);

/** The policies that isolate one end, if none of them is sure to allow the connection. */
function obstacle(
  snapshot: Snapshot,
  connection: Connection,
  direction: Direction,
): { policies: Deployed[]; isSure: boolean; namespace?: string } | undefined {
  const { traefik, pod } = connection;
  const [own, other] = direction === 'Ingress' ? [pod, traefik] : [traefik, pod];
  if (own === traefik && own.namespace === undefined) return undefined;
  const all = (policiesByNamespace(snapshot).get(own.namespace) ?? []).filter(
    (policy) =>
      restricts(policy, direction) &&
      (own.namespace !== undefined || policy.unit === pod.workload.unit),
  );
  const applies = ({ resource }: Deployed): Answer =>
    selects(field(resource, 'spec', 'podSelector'), own.labels);
  const policies = all.filter(applies);
  if (policies.length === 0) return undefined;
  const { rules, peers } = DIRECTIONS[direction];
  const allows = some(
    all.flatMap((policy) =>
      listAt(policy.resource, 'spec', rules).map((rule) => {
        const [ports, sources] = [listAt(rule, 'ports'), listAt(rule, peers)];
        return every([
          applies(policy),
          ports.length === 0 || ports.some((allowed) => isPort(allowed, connection)),
          sources.length === 0 ||
            some(sources.map((peer) => isPeer(snapshot, peer, policy, other))),
        ]);
      }),
    ),
  );
  return allows ? undefined : { policies, isSure: allows === false, namespace: own.namespace };
}

/** The policies of Cilium, Calico, Antrea and the like, by namespace. */
const otherPolicies = memoized(({ resources }: Snapshot) =>
  groupBy(
    resources.filter(
      ({ resource }) =>
        /Network\w*Policy$/.test(resource.kind) && apiGroup(resource) !== 'networking.k8s.io',
    ),
    ({ resource }) =>
      /^(?:Global|Cluster|Admin|Baseline)|Clusterwide/.test(resource.kind)
        ? undefined
        : namespaceOf(resource),
  ),
);

function whatElseMayAllow(snapshot: Snapshot, namespace: string | undefined): string | undefined {
  const [other] = [namespace, undefined].flatMap(
    (place) => otherPolicies(snapshot).get(place) ?? [],
  );
  if (other) return `${resourceId(other.resource)} may let Traefik through`;
  const unseen =
    unseenHolding(snapshot, 'NetworkPolicy', namespace) ??
    unseenHolding(snapshot, 'networkPolicy', namespace);
  return unseen && `${unseen.file} may let Traefik through, but ${unseen.reason}`;
}

function podsOfTraefik({ namespace, podLabels }: Traefik): Pods {
  return { namespace, labels: podLabels && new Map(Object.entries(podLabels)) };
}

export const networkPolicyBlocksRoute: Rule = {
  id: 'network-policy-blocks-route',
  severity: 'warning',
  summary: "A NetworkPolicy shuts Traefik out of the port of a route's pods.",
  explanation: `Once any NetworkPolicy selects a pod, only the connections that some policy allows can reach it. If
no policy allows Traefik, Traefik answers 502 or 504. The port in a policy is the pod's port: if a
Service sends port 80 to 8080, the policy must allow 8080. The rule checks both the ingress policies
of the route's pods and the egress policies of Traefik's pods.

The finding is a warning because not every network plugin enforces policies. Pods on the host's
network are not reported. A connection is not checked if:

- a policy of another kind, such as a CiliumNetworkPolicy, might allow it;
- the answer depends on an \`ipBlock\`;
- the answer depends on labels of Traefik's pods or namespace that no unit shows.`,
  remedy: "Add a rule that allows Traefik's namespace and pods on that port.",
  acrossOverlays: true,
  check(snapshot, notChecked) {
    if (policiesByNamespace(snapshot).size === 0) return [];
    const judge = (
      traefik: Traefik,
      pods: PodTemplate[],
      port: unknown,
      routes: Route[],
    ): DraftFinding[] =>
      (['Ingress', 'Egress'] as const).flatMap((direction) => {
        const obstacles = pods.map((pod) =>
          obstacle(snapshot, { traefik: podsOfTraefik(traefik), pod, port }, direction),
        );
        const [[pod], [first]] = [pods, obstacles];
        if (!pod || !first || obstacles.includes(undefined)) return [];
        const { rules } = DIRECTIONS[direction];
        // A policy that allows something was meant for these pods; one that denies all is the default.
        const subject =
          first.policies.find(({ resource }) => listAt(resource, 'spec', rules).length > 0) ??
          first.policies[0];
        if (!subject) return [];
        const at = {
          subject,
          path: ['spec', field(subject.resource, 'spec', rules) ? rules : 'podSelector'],
        };
        const target = `port ${containerPort(pod, port)} of ${resourceId(pod.workload.resource)}`;
        const whyNotChecked = obstacles.every((one) => one?.isSure)
          ? whatElseMayAllow(snapshot, first.namespace)
          : "that depends on addresses, or on Traefik's namespace and labels";
        if (whyNotChecked) {
          notChecked({ ...at, reason: `whether Traefik may reach ${target}: ${whyNotChecked}` });
          return [];
        }
        const message =
          direction === 'Ingress'
            ? `no NetworkPolicy lets Traefik in to ${target}`
            : `no NetworkPolicy lets Traefik out to ${target}`;
        return {
          ...at,
          message,
          cause: `${subject.unit} ${resourceId(subject.resource)} ${direction}`,
          takesDown: routes,
        };
      });

    return routedServices(snapshot).flatMap(({ pods, ports }) =>
      ports.flatMap(({ port, routes }) => {
        const isOnHost = pods.some(
          ({ workload, path }) => field(workload.resource, ...path, 'spec', 'hostNetwork') === true,
        );
        const listening = isOnHost
          ? []
          : pods.filter((pod) => containerPort(pod, port) !== undefined);
        return [...groupBy(routes, ({ traefik }) => traefik)].flatMap(([traefik, own]) =>
          traefik ? judge(traefik, listening, port, own) : [],
        );
      }),
    );
  },
};
