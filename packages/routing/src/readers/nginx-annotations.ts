// The middlewares that Traefik's ingress-nginx provider makes of an Ingress's annotations.
import { NGINX_PREFIX } from '../guards/controllers.js';
import { isRange } from '../matchers/addresses.js';
import type { Middleware, Place, TlsOptions } from '../route.js';
import { holdsVariable, type Deployed } from '../snapshot/index.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { fault, follow, type Context, type Trail } from './context.js';
import { wordOf, writtenNamespace, type Fields } from './fields.js';

/** The annotations that came to the provider with Traefik 3.7. */
const SINCE_3_7 =
  /^(?:(?:white|allow)list-source-range|auth-tls-.*|rewrite-target|app-root|(?:permanent|temporal|from-to-www)-redirect|server-alias|upstream-vhost|limit-.*|canary|.*-snippet)$/;

/** Whether the provider acts on an annotation that guards a route or changes its answers. */
export function honoursNginx(traefik: Traefik, key: string): boolean {
  return key !== 'denylist-source-range' && (since(traefik, '3.7') || !SINCE_3_7.test(key));
}

/** The annotations of an Ingress that this Traefik acts on, by their keys after the prefix. */
export class NginxAnnotations {
  constructor(
    private readonly traefik: Traefik,
    readonly subject: Deployed,
  ) {}

  text(key: string): string | undefined {
    const value: unknown = this.subject.resource.metadata?.annotations?.[NGINX_PREFIX + key];
    return value === undefined || !honoursNginx(this.traefik, key) ? undefined : wordOf(value);
  }

  flag(key: string): boolean | undefined {
    const text = this.text(key);
    return text === undefined ? undefined : text.toLowerCase() === 'true';
  }

  list(key: string): string[] {
    return this.text(key) ? (this.text(key) ?? '').split(',').map((item) => item.trim()) : [];
  }

  place(key: string): Place {
    return { subject: this.subject, path: ['metadata', 'annotations', NGINX_PREFIX + key] };
  }

  step(key: string, type: string, settings: Fields = {}): Middleware {
    const reference = NGINX_PREFIX + key;
    return { reference, place: this.place(key), type, settings, links: [], unresolved: [] };
  }
}

function redirect(annotations: NginxAnnotations): Middleware | [] {
  const key = ['temporal-redirect', 'permanent-redirect'].find((one) => annotations.text(one));
  if (key === undefined) return [];
  const code = Number(annotations.text(`${key}-code`));
  const usual = key === 'temporal-redirect' ? 302 : 301;
  return annotations.step(key, 'redirectRegex', {
    regex: '.*',
    replacement: annotations.text(key),
    fixedStatus: code >= 300 && code <= 308 ? code : usual,
  });
}

/** Where the provider cannot read the passwords, it serves the route without asking for any. */
function password(context: Context, trail: Trail, annotations: NginxAnnotations): Middleware | [] {
  const type = annotations.text('auth-type');
  if (type === undefined) return [];
  const step = annotations.step('auth-type', type === 'digest' ? 'digestAuth' : 'basicAuth');
  const secret = annotations.text('auth-secret') ?? '';
  if (holdsVariable(type + secret)) return step;
  const own = writtenNamespace(annotations.subject.resource);
  const [name = '', namespace = own] = secret.split('/').reverse();
  const mayCross = context.traefik?.providers.kubernetesIngressNGINX?.allowCrossNamespace;
  const reason = [
    !/^(?:basic|digest)$/.test(type) && 'auth-type is neither basic nor digest',
    name === '' && 'it has no auth-secret',
    own && namespace !== own && !mayCross && 'its auth-secret is in another namespace',
  ].find(Boolean);
  const place = annotations.place('auth-secret');
  const message = `Traefik's ingress-nginx provider cannot ask for a password, because ${reason}`;
  const fix = 'Set auth-type to basic or digest, and auth-secret to a Secret beside the Ingress.';
  const failure = reason
    ? trail.note(fault('invalid-middleware', annotations.place('auth-type'), message, fix))
    : follow(context, trail, { kind: 'Secret', name, namespace }, place).fault;
  return failure ? [] : step;
}

function allowList(trail: Trail, annotations: NginxAnnotations): Middleware | [] {
  const keys = ['allowlist-source-range', 'whitelist-source-range'];
  const key = keys.find((one) => annotations.text(one) !== undefined);
  const ranges = key === undefined ? [] : annotations.list(key);
  if (key === undefined || ranges.length === 0) return [];
  const step = {
    ...annotations.step(key, 'ipAllowList', { sourceRange: ranges }),
    allowList: ranges,
  };
  const wrong = ranges.find((range) => !isRange(range) && !holdsVariable(range));
  if (wrong === undefined) return step;
  const message = `${JSON.stringify(wrong)} is no IP address or range, so Traefik drops the routes`;
  const fix = 'List ranges such as 10.0.0.0/8, with commas between them.';
  return {
    ...step,
    fault: trail.note(fault('invalid-middleware', annotations.place(key), message, fix)),
  };
}

export const SNIPPETS = ['server-snippet', 'configuration-snippet', 'auth-snippet'];

/** The steps of one path, in the provider's order. */
export function nginxSteps(
  context: Context,
  trail: Trail,
  annotations: NginxAnnotations,
  path: string,
): Middleware[] {
  const [root, target] = [annotations.text('app-root'), annotations.text('rewrite-target')];
  const globalLogin =
    annotations.flag('enable-global-auth') !== false &&
    context.traefik?.providers.kubernetesIngressNGINX?.globalAuthURL;
  const address = annotations.text('auth-url') || globalLogin;
  const start = { regex: '^(https?://[^/]+)/(\\?.*)?$', replacement: `$1${root}` };
  return [
    root?.startsWith('/') ? annotations.step('app-root', 'redirectRegex', start) : [],
    redirect(annotations),
    password(context, trail, annotations),
    allowList(trail, annotations),
    annotations.flag('enable-cors')
      ? annotations.step('enable-cors', 'headers', { accessControlAllowOriginList: ['*'] })
      : [],
    target && target !== path
      ? annotations.step('rewrite-target', 'rewriteTarget', { regex: path, replacement: target })
      : [],
    SNIPPETS.filter((key) => annotations.text(key)).map((key) =>
      annotations.step(key, 'plugin', { [key]: {} }),
    ),
    address ? annotations.step('auth-url', 'forwardAuth', { address }) : [],
  ].flat();
}

export function clientCertificate(annotations: NginxAnnotations): TlsOptions | undefined {
  if (annotations.text('auth-tls-secret') === undefined) return undefined;
  const { subject: deployed } = annotations;
  return {
    name: `${NGINX_PREFIX}auth-tls-secret of ${deployed.resource.metadata?.name}`,
    deployed,
    verifiesClient: !/^(?:off|optional|optional_no_ca)$/.test(
      annotations.text('auth-tls-verify-client') ?? '',
    ),
  };
}
