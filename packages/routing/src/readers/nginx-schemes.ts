// The routers for HTTP and for HTTPS that the ingress-nginx provider makes of one path.
import type { Fault, Route } from '../route.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { knownEntrypoints } from './bindings.js';
import type { Context } from './context.js';
import { mapOf, mapsOf } from './fields.js';
import { certificatesOf } from './ingress.js';
import type { NginxAnnotations } from './nginx-annotations.js';

/** What a router does with the requests that it takes. */
type Action = Pick<Route, 'steps' | 'backends' | 'redirect' | 'failing' | 'dropped'>;

interface Side extends Action, Pick<Route, 'scheme' | 'entrypoints' | 'tls'> {
  /** The entrypoints that it is on. An empty list stands for the default ones. */
  names: string[];
}

/** `skipped` is the fault for which the provider makes no router at all, not even a redirect. */
export function sidesOf(
  context: Context,
  traefik: Traefik,
  annotations: NginxAnnotations,
  host: string,
  serving: Action,
  skipped: Fault | undefined,
): Side[] {
  const { subject } = annotations;
  const hasTls = mapsOf(mapOf(subject.resource.spec).tls).length > 0;
  const isForced = annotations.flag('force-ssl-redirect');
  const upgrade = annotations.step(
    isForced ? 'force-ssl-redirect' : 'ssl-redirect',
    'redirectScheme',
    {
      scheme: 'https',
      fixedStatus: 308,
    },
  );
  const isOld = !since(traefik, '3.7');
  // Before Traefik 3.7, a password that cannot be read ends the provider's work on the path.
  const isCutShort =
    isOld &&
    annotations.text('auth-type') !== undefined &&
    !serving.steps.some(({ type }) => type === 'basicAuth' || type === 'digestAuth');
  const action = isCutShort ? { ...serving, steps: [] } : serving;
  if (isOld && !hasTls) {
    const steps = isForced && !isCutShort ? [upgrade, ...action.steps] : action.steps;
    return [{ ...action, steps, names: [], entrypoints: [] }];
  }

  const { httpEntryPoint, httpsEntryPoint } = traefik.providers.kubernetesIngressNGINX ?? {};
  const [plain, secure] = [
    httpEntryPoint ? [httpEntryPoint] : [],
    httpsEntryPoint ? [httpsEntryPoint] : [],
  ];
  const withoutTls = knownEntrypoints(context).filter(
    (name) => !traefik.entrypoints[name]?.tls && !traefik.entrypoints[name]?.isUdp,
  );
  const upgrading = {
    steps: [upgrade],
    backends: [],
    redirect: { status: 308, scheme: 'https' },
    dropped: skipped,
  };
  const http: Side = {
    ...(isForced || (hasTls && annotations.flag('ssl-redirect') !== false) ? upgrading : action),
    scheme: 'http',
    names: httpEntryPoint ? plain : withoutTls,
    entrypoints: plain,
  };
  const https: Side = {
    ...action,
    scheme: 'https',
    names: secure,
    entrypoints: secure,
    tls: certificatesOf(subject)(host),
  };
  return isCutShort ? [https] : [http, https];
}
