// Which Traefiks take an object, by its class and their providers' settings.
import { memoized } from '@ws-shared/collections';
import { textAt, type Resource } from '@ws-shared/manifests';
import type { Fault, Place, Route } from '../route.js';
import { holdsVariable, objectsOfKind, type Deployed, type Snapshot } from '../snapshot/index.js';
import { hiddenTraefik, traefiksOf } from '../settings/traefiks.js';
import { isAssumed, since, type ProviderName, type Traefik } from '../traefik/traefik.js';
import { oldGroupFault, unwatched, whyUnwatched } from './context.js';
import { nameOf } from './fields.js';
import { matchesSelectorText } from './selector.js';

export interface Ownership extends Pick<Route, 'className' | 'controller'> {
  /** The Traefiks that take the object. With `fault`, this is the one that was probably meant to. */
  traefiks: Traefik[];
  fault?: Fault;
}

export const CLASS_ANNOTATION = ['metadata', 'annotations', 'kubernetes.io/ingress.class'];
export const CLASS_FIELD = ['spec', 'ingressClassName'];

const byName = memoized(
  (objects: readonly Deployed[]) =>
    new Map(objects.toReversed().map(({ resource }) => [nameOf(resource), resource])),
);

export function classNamed(snapshot: Snapshot, kind: string, name: string): Resource | undefined {
  return byName(objectsOfKind(snapshot, kind)).get(name);
}

/** The API server gives this class to an Ingress that names none. */
export const defaultClass = memoized((snapshot: Snapshot): string | undefined => {
  const marked = objectsOfKind(snapshot, 'IngressClass').find(
    ({ resource }) =>
      textAt(resource, 'metadata', 'annotations', 'ingressclass.kubernetes.io/is-default-class') ===
      'true',
  );
  return marked
    ? nameOf(marked.resource)
    : traefiksOf(snapshot).find((one) => one.chartClasses?.isDefault)?.chartClasses?.ingress;
});

function controllerOfClass(
  snapshot: Snapshot,
  kind: 'IngressClass' | 'GatewayClass',
  name: string,
): Route['controller'] {
  const object = classNamed(snapshot, kind, name);
  if (object) {
    const controller =
      textAt(object, 'spec', 'controller') ?? textAt(object, 'spec', 'controllerName');
    return /^traefik\.io\/(?:ingress|gateway)-controller$/.test(controller ?? '')
      ? 'traefik'
      : 'other';
  }
  const isNamedBy = ({ classes, chartClasses, providers }: Traefik): boolean =>
    classes.includes(name) ||
    (kind === 'GatewayClass'
      ? [chartClasses?.gateway]
      : [chartClasses?.ingress, providers.kubernetesIngress?.ingressClass]
    ).includes(name);
  return name.includes('traefik') || traefiksOf(snapshot).some(isNamedBy) ? 'traefik' : 'unknown';
}

/** Chooses the Traefiks that take an object. `whyNot` gives a Traefik's objection to its class. */
function choose(
  snapshot: Snapshot,
  provider: ProviderName,
  className: string | undefined,
  place: Place,
  whyNot: (traefik: Traefik) => string | undefined,
): Ownership {
  const { subject: deployed } = place;
  const all = traefiksOf(snapshot);
  // A class that the settings give to one Traefik belongs to no other.
  const stated = all.filter(
    ({ classes }) => className !== undefined && classes.includes(className),
  );
  const isOpen = stated.length > 0 || holdsVariable(className);
  const verdicts = (stated.length > 0 ? stated : all).map((traefik) => {
    const objection = isOpen ? undefined : whyNot(traefik);
    const isBlind = traefik.providers[provider]?.ignoresClasses && place.path === CLASS_FIELD;
    const reason =
      objection ??
      (isBlind
        ? 'it has an ingressClassName, and with rbac.namespaced or disableClusterScopeResources Traefik reads no IngressClass'
        : whyUnwatched(traefik, provider, deployed.resource));
    const shown =
      objection === undefined && !isBlind ? { subject: deployed, path: ['kind'] } : place;
    const fault =
      reason === undefined ? oldGroupFault(traefik, deployed) : unwatched(traefik, shown, reason);
    return { traefik, fault, isOtherClass: objection !== undefined };
  });
  const takers = verdicts.filter(({ fault }) => !fault).map(({ traefik }) => traefik);
  if (takers.length === 0 && hiddenTraefik(snapshot))
    return { className, controller: 'unknown', traefiks: [] };
  const meant = verdicts.find(({ isOtherClass }) => !isOtherClass) ?? verdicts[0];
  return takers.length > 0 || meant === undefined
    ? { className, controller: 'traefik', traefiks: takers }
    : { className, controller: 'traefik', traefiks: [meant.traefik], fault: meant.fault };
}

/** The comparison that Traefik makes for an annotation, and for any class of its own kinds. */
function objectionTo(
  name: string | undefined,
  traefik: Traefik,
  provider: ProviderName,
): string | undefined {
  const wanted = traefik.providers[provider]?.ingressClass || undefined;
  if (name === wanted || (wanted === undefined && name === 'traefik')) return undefined;
  const given = name === undefined ? 'it has no class' : `its class is "${name}"`;
  return wanted === undefined
    ? `${given}, and without ingressClass the ${provider} provider takes only "traefik" or none there`
    : `${given}, and the ${provider} provider takes only "${wanted}"`;
}

export function ingressOwnership(snapshot: Snapshot, deployed: Deployed): Ownership {
  const written = textAt(deployed.resource, ...CLASS_FIELD);
  const annotated = textAt(deployed.resource, ...CLASS_ANNOTATION);
  const className = written ?? annotated;
  const inSpec = written ?? (annotated === undefined ? defaultClass(snapshot) : undefined);
  const effective = inSpec ?? annotated;
  const controller =
    effective === undefined ? 'traefik' : controllerOfClass(snapshot, 'IngressClass', effective);
  if (controller !== 'traefik') return { className: effective, controller, traefiks: [] };

  const place = {
    subject: deployed,
    path: inSpec ? CLASS_FIELD : annotated ? CLASS_ANNOTATION : ['spec'],
  };
  return choose(snapshot, 'kubernetesIngress', className, place, (traefik) => {
    const takesEveryClass =
      inSpec !== undefined && !traefik.providers.kubernetesIngress?.ingressClass;
    return takesEveryClass ? undefined : objectionTo(effective, traefik, 'kubernetesIngress');
  });
}

/** Which Traefiks take an IngressRoute, IngressRouteTCP or IngressRouteUDP. */
export function traefikOwnership(snapshot: Snapshot, deployed: Deployed): Ownership {
  const written = textAt(deployed.resource, ...CLASS_FIELD);
  const annotated = textAt(deployed.resource, ...CLASS_ANNOTATION);
  const place = {
    subject: deployed,
    path: written ? CLASS_FIELD : annotated ? CLASS_ANNOTATION : ['spec'],
  };
  return choose(snapshot, 'kubernetesCRD', written ?? annotated, place, (traefik) =>
    // Only Traefik serves these kinds, so an object's class shows that some Traefik runs with that
    // class.
    isAssumed(traefik, 'providers')
      ? undefined
      : objectionTo(
          (since(traefik, '3.7') ? written : undefined) ?? annotated,
          traefik,
          'kubernetesCRD',
        ),
  );
}

/**
 * Which Traefiks take a route under a Gateway. The Gateway is missing when it is not among the
 * resources.
 */
export function gatewayOwnership(
  snapshot: Snapshot,
  route: Deployed,
  gateway?: Deployed,
): Ownership {
  const className = gateway && (textAt(gateway.resource, 'spec', 'gatewayClassName') ?? '');
  const anyHasProvider = traefiksOf(snapshot).some(({ providers }) => providers.kubernetesGateway);
  const presumed = anyHasProvider ? 'traefik' : 'unknown';
  const controller =
    className === undefined ? presumed : controllerOfClass(snapshot, 'GatewayClass', className);
  if (controller !== 'traefik') return { className, controller, traefiks: [] };
  const gatewayClass =
    className === undefined ? undefined : classNamed(snapshot, 'GatewayClass', className);
  return choose(
    snapshot,
    'kubernetesGateway',
    className,
    { subject: route, path: ['spec', 'parentRefs'] },
    ({ providers }) => {
      const selector = providers.kubernetesGateway?.labelSelector;
      const isSelected = !selector || !gatewayClass || matchesSelectorText(selector, gatewayClass);
      return isSelected
        ? undefined
        : `its kubernetesGateway provider takes only GatewayClasses labelled ${selector}`;
    },
  );
}
