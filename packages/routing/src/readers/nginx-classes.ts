// Which Ingresses Traefik's ingress-nginx provider takes, and which of those it refuses.
import { memoized } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import type { Fault } from '../route.js';
import { holdsVariable, objectsOfKind, type Deployed, type Snapshot } from '../snapshot/index.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { CLASS_ANNOTATION, CLASS_FIELD, classNamed, defaultClass } from './classes.js';
import { fault, restingOn, whyUnwatched } from './context.js';
import { mapOf, mapsOf, textOf } from './fields.js';
import { NginxAnnotations, SNIPPETS } from './nginx-annotations.js';

export function isNginxClass(
  snapshot: Snapshot,
  traefik: Traefik,
  { resource }: Deployed,
): boolean {
  const provider = traefik.providers.kubernetesIngressNGINX;
  if (!provider || whyUnwatched(traefik, 'kubernetesIngressNGINX', resource)) return false;
  const { ingressClass = 'nginx', controllerClass = 'k8s.io/ingress-nginx' } = provider;
  const annotated = textAt(resource, ...CLASS_ANNOTATION);
  const name = textAt(resource, ...CLASS_FIELD) ?? (annotated ? undefined : defaultClass(snapshot));
  if (name === undefined)
    return annotated ? annotated === ingressClass : provider.watchIngressWithoutClass === true;
  const object = classNamed(snapshot, 'IngressClass', name);
  // An IngressClass that is not here is taken to be left from ingress-nginx's chart.
  if (object === undefined || (provider.ingressClassByName && name === ingressClass))
    return name === ingressClass;
  return textAt(object, 'spec', 'controller') === controllerClass;
}

/** Whether ingress-nginx still runs, in which case clients may reach it instead of Traefik. */
const runsNginx = memoized(
  (snapshot: Snapshot): boolean =>
    snapshot.unseen.some(({ names }) => names?.includes('ingress-nginx')) ||
    ['Deployment', 'DaemonSet']
      .flatMap((kind) => objectsOfKind(snapshot, kind))
      .some(({ resource }) => resource.metadata?.name?.includes('nginx-controller')),
);

/** A fault that only Traefik has with an Ingress is proven only once ingress-nginx is gone. */
export function unlessNginxRuns(snapshot: Snapshot, given: Fault): Fault {
  return runsNginx(snapshot) ? { ...given, isUnproven: true } : given;
}

/** Why the provider passes over the whole Ingress. */
export function nginxRefusal(
  snapshot: Snapshot,
  traefik: Traefik,
  subject: Deployed,
): Fault | undefined {
  const provider = traefik.providers.kubernetesIngressNGINX;
  const annotations = new NginxAnnotations(traefik, subject);
  const snippet = SNIPPETS.find((key) => annotations.text(key));
  const refuse = (place: Parameters<typeof fault>[1], why: string, fix: string): Fault => {
    const message = `Traefik's ingress-nginx provider ignores the whole Ingress, because ${why}`;
    return unlessNginxRuns(
      snapshot,
      restingOn(traefik, 'allowCrossNamespace', fault('invalid-route', place, message, fix)),
    );
  };
  if (snippet && !provider?.allowSnippetAnnotations) {
    const fix = 'Remove the annotation, or switch on allowSnippetAnnotations.';
    return refuse(annotations.place(snippet), `it has ${snippet}`, fix);
  }
  if (!since(traefik, '3.7') || provider?.takesAnyPath) return undefined;
  for (const [index, rule] of mapsOf(mapOf(subject.resource.spec).rules).entries()) {
    const position = mapsOf(mapOf(rule.http).paths).findIndex(({ path, pathType }) => {
      const text = textOf(path) ?? '/';
      return (
        pathType !== 'ImplementationSpecific' && !/^\/[\w./-]*$/.test(text) && !holdsVariable(text)
      );
    });
    if (position < 0) continue;
    return refuse(
      { subject, path: ['spec', 'rules', index, 'http', 'paths', position, 'path'] },
      'this path has special characters',
      'Give it the pathType ImplementationSpecific.',
    );
  }
  return undefined;
}
