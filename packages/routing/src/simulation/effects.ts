// What each type of middleware does with a request.
import { posix } from 'node:path';
import { isEveryAddress, isInRanges } from '../matchers/addresses.js';
import { firstMatch, matchesPattern, replaceMatches } from '../matchers/patterns.js';
import {
  mapOf,
  mapsOf,
  numberOf,
  textOf,
  textsOf,
  wordOf,
  type Fields,
} from '../readers/fields.js';
import type { Middleware, Route } from '../route.js';
import { since, type Traefik } from '../traefik/traefik.js';
import {
  afterPrefix,
  cleanPath,
  decodePath,
  escapePath,
  isDecodable,
  routingPath,
  wellEscaped,
} from './paths.js';
import { requestTarget, requestUrl, type Request } from './request.js';
import type { Response, Step } from './trace.js';

/** With a response the request ends here. Otherwise it goes on, changed if `request` is given. */
export interface Effect extends Pick<Step, 'effect' | 'gate' | 'isNotSimulated'> {
  request?: Request;
  response?: Response;
}

interface Surroundings {
  traefik: Traefik;
  /** The route whose prefix a filter replaces. */
  route?: Route;
}

type Handler = (settings: Fields, request: Request, around: Surroundings) => Effect;

const PASSES: Effect = { effect: 'does not apply to this request' };

function answer(outcome: Response['outcome'], status: number, why: string): Effect {
  return { effect: `answers ${status}: ${why}`, response: { outcome, status } };
}

function redirect(status: number, location: string): Effect {
  return {
    effect: `redirects to ${location} (${status})`,
    response: { outcome: 'redirect', status, location },
  };
}

function moved({ permanent, fixedStatus }: Fields, { method }: Request, location: string): Effect {
  if (typeof fixedStatus === 'number') return redirect(fixedStatus, location);
  const statuses = method === 'GET' ? [302, 301] : [307, 308];
  return redirect(statuses[Number(permanent === true)] ?? 302, location);
}

function withPath(request: Request, path: string): Effect {
  if (!isDecodable(path)) return answer('error', 500, `${path} is no valid path`);
  const escapedPath = wellEscaped(path);
  return {
    effect: `makes the path ${escapedPath || '/'}`,
    request: { ...request, escapedPath, path: routingPath(escapedPath) },
  };
}

const withSlash = (path: string): string =>
  path === '' || path.startsWith('/') ? path : `/${path}`;

function strip(request: Request, prefix: string, forceSlash: boolean, traefik: Traefik): Effect {
  const rest = withSlash(afterPrefix(request.escapedPath, prefix)) || (forceSlash ? '/' : '');
  if (since(traefik, '2.11.47', '3.6.18', '3.7.2') && cleanPath(rest) !== rest) {
    return answer('refused', 400, `${rest} is not in its shortest form`);
  }
  return withPath(request, since(traefik, '2.11.43', '3.6.14') ? cleanPath(rest) : rest);
}

/** The address that an allow-list judges. Undefined when the client's own is not known. */
function clientAddress(
  { depth, excludedIPs }: Fields,
  { from, headers }: Request,
): string | undefined {
  const forwarded = (headers.get('x-forwarded-for') ?? '')
    .split(',')
    .map((address) => address.trim());
  if ((numberOf(depth) ?? 0) > 0) return from && (forwarded.at(-Number(depth)) ?? '');
  const excluded = textsOf(excludedIPs);
  if (excluded.length === 0) return from;
  return from && (forwarded.findLast((address) => address && !isInRanges(address, excluded)) ?? '');
}

const allowList: Handler = (settings, request, { traefik }) => {
  const ranges = textsOf(settings.sourceRange);
  const status = (since(traefik, '3.0') && numberOf(settings.rejectStatusCode)) || 403;
  const address = clientAddress(mapOf(settings.ipStrategy), request);
  if (address === undefined) {
    if (ranges.some(isEveryAddress)) return { effect: 'lets every address through' };
    return { effect: `lets only ${ranges.join(', ')} through`, gate: { by: 'address', status } };
  }
  if (isInRanges(address, ranges)) return { effect: `lets ${address} through` };
  const why = address
    ? `${address} is not in ${ranges.join(', ')}`
    : 'it looks in X-Forwarded-For, which has no such address';
  return answer('refused', status, why);
};

/** A header without a value is removed. One that `isAdded` keeps the value that it had too. */
type HeaderEdit = { name: string; value?: string; isAdded?: boolean };

function changeHeaders(request: Request, edits: readonly HeaderEdit[]): Request {
  const headers = new Map(request.headers);
  for (const { name, value, isAdded } of edits) {
    const key = name.toLowerCase();
    if (value === undefined) headers.delete(key);
    else headers.set(key, isAdded && headers.has(key) ? `${headers.get(key)}, ${value}` : value);
  }
  return { ...request, headers };
}

const headers: Handler = (settings, request, { traefik }) => {
  const hasCors = Object.keys(settings).some((key) => /^(?:accessControl|addVaryHeader)/.test(key));
  const isPreflight =
    request.method === 'OPTIONS' &&
    ['origin', 'access-control-request-method'].every((name) => request.headers.has(name));
  if (hasCors && isPreflight) return answer('answered', 200, 'it is a CORS preflight request');
  const given = Object.entries(mapOf(settings.customRequestHeaders)).map(
    ([name, value]) => [name, wordOf(value)] as const,
  );
  const authority =
    given.find(([name, value]) => value && name.toLowerCase() === 'host')?.[1] ?? request.authority;
  const changed = changeHeaders(
    { ...request, authority },
    given.map(([name, value]) => ({ name, value: value || undefined })),
  );
  const hosts = settings.isDevelopment ? [] : textsOf(settings.allowedHosts);
  if (hosts.length > 0 && !hosts.some((host) => host.toLowerCase() === authority.toLowerCase())) {
    return answer('refused', 500, `${authority} is not in its allowedHosts`);
  }
  const upgrades =
    !since(traefik, '3.0') &&
    !settings.isDevelopment &&
    (settings.sslRedirect || settings.sslTemporaryRedirect);
  const isProxiedTls = Object.entries(mapOf(settings.sslProxyHeaders)).some(([name, value]) =>
    [...changed.headers].some((pair) => pair.join() === [name.toLowerCase(), value].join()),
  );
  if (upgrades && request.scheme === 'http' && !isProxiedTls) {
    return redirect(
      settings.sslTemporaryRedirect ? 307 : 301,
      `https://${textOf(settings.sslHost) ?? authority}${requestTarget(request)}`,
    );
  }
  return { effect: 'changes headers', request: changed };
};

/** The path that a filter of Gateway API gives the request. */
function filteredPath({ path }: Fields, { escapedPath }: Request, route?: Route): string {
  const { type, replaceFullPath, replacePrefixMatch } = mapOf(path);
  const old = decodePath(escapedPath);
  let decoded = type === 'ReplaceFullPath' ? wordOf(replaceFullPath) : old;
  if (type === 'ReplacePrefixMatch') {
    const prefix = route?.path ?? '/';
    const parts = [
      wordOf(replacePrefixMatch),
      old.startsWith(prefix) ? old.slice(prefix.length) : old,
    ].filter(Boolean);
    const joined = parts.length === 0 ? '' : posix.join(...parts).replace(/(?<=.)\/$/, '');
    decoded = old.endsWith('/') && !joined.endsWith('/') ? `${joined}/` : joined;
  }
  return decoded === old ? escapedPath : escapePath(decoded);
}

const gate = (effect: string, status?: number): Effect => ({
  effect,
  gate: { by: 'authentication', status },
});

const HANDLERS = new Map<string, Handler>(
  Object.entries({
    addPrefix: ({ prefix }, request) =>
      withPath(request, withSlash(escapePath(wordOf(prefix)) + request.escapedPath)),
    stripPrefix: ({ prefixes, forceSlash }, request, { traefik }) => {
      const prefix = textsOf(prefixes).find((one) =>
        decodePath(request.escapedPath).startsWith(one),
      );
      return prefix === undefined ? PASSES : strip(request, prefix, forceSlash === true, traefik);
    },
    stripPrefixRegex: ({ regex }, request, { traefik }) => {
      const path = decodePath(request.escapedPath);
      const prefix = textsOf(regex)
        .map((one) => firstMatch(one.trim(), path))
        .find((one) => one && path.startsWith(one));
      return prefix === undefined
        ? PASSES
        : strip(request, prefix, !since(traefik, '3.0'), traefik);
    },
    replacePath: ({ path }, request) => withPath(request, wordOf(path)),
    replacePathRegex: ({ regex, replacement }, request) => {
      const pattern = wordOf(regex).trim();
      if (!matchesPattern(pattern, request.escapedPath)) return PASSES;
      return withPath(
        request,
        replaceMatches(pattern, request.escapedPath, wordOf(replacement).trim()),
      );
    },
    rewriteTarget: ({ regex, replacement }, request) => {
      const target = wordOf(replacement).trim();
      const isUrl = /^\w+:\/\//.test(target);
      const pattern = `(?i)${wordOf(regex) || '^.*'}${isUrl && !wordOf(regex).includes('(') ? '.*' : ''}`;
      if (!matchesPattern(pattern, request.escapedPath)) return PASSES;
      const result = replaceMatches(pattern, request.escapedPath, target);
      if (result === '') return answer('error', 500, 'the path would be empty');
      if (!isUrl) return withPath(request, result);
      return redirect(302, result.includes('?') ? result : result + request.search);
    },
    redirectScheme: (settings, request) => {
      const [scheme, port] = [wordOf(settings.scheme), wordOf(settings.port)];
      const isUsual = port === '' || port === { http: '80', https: '443' }[scheme];
      const location = `${scheme}://${request.authority.replace(/:\d+$/, '')}${isUsual ? '' : `:${port}`}${requestTarget(request)}`;
      const seen = request.headers.get('x-forwarded-proto')?.toLowerCase().replace(/^ws/, 'http');
      const old = requestUrl({
        ...request,
        scheme: seen === 'http' || seen === 'https' ? seen : request.scheme,
      });
      return location === old ? PASSES : moved(settings, request, location);
    },
    redirectRegex: (settings, request) => {
      const old = requestUrl(request);
      const location = replaceMatches(wordOf(settings.regex), old, wordOf(settings.replacement));
      return location === old ? PASSES : moved(settings, request, location);
    },
    ipAllowList: allowList,
    ipWhiteList: allowList,
    basicAuth: () => gate('asks for a password', 401),
    digestAuth: () => gate('asks for a password', 401),
    forwardAuth: ({ address }) =>
      gate(
        `lets through only what ${wordOf(address)
          .replace(/\/\/[^/]*@/, '//')
          .replace(/\?.*/s, '')} approves`,
      ),
    headers,
    errors: ({ status }) => ({
      effect: `shows another page for the statuses ${textsOf(status).join(', ')}`,
    }),
    plugin: (settings) => ({
      effect: `runs the plugin ${Object.keys(settings).join()}, which is not simulated`,
      isNotSimulated: true,
    }),

    RequestHeaderModifier: ({ set, add, remove }, request) => ({
      effect: 'changes headers',
      request: changeHeaders(request, [
        ...mapsOf(set).map(({ name, value }) => ({ name: wordOf(name), value: wordOf(value) })),
        ...mapsOf(add).map(({ name, value }) => ({
          name: wordOf(name),
          value: wordOf(value),
          isAdded: true,
        })),
        ...textsOf(remove).map((name) => ({ name })),
      ]),
    }),
    URLRewrite: (settings, request, { route }) =>
      withPath(
        { ...request, authority: textOf(settings.hostname) ?? request.authority },
        filteredPath(settings, request, route),
      ),
    RequestRedirect: (settings, request, { route }) => {
      const [, host, ownPort] = /^(.*?)(?::(\d+))?$/s.exec(request.authority) ?? [];
      const scheme = textOf(settings.scheme);
      const port = numberOf(settings.port) ?? (scheme ? undefined : ownPort);
      const authority = `${textOf(settings.hostname) ?? host}${port ? `:${port}` : ''}`;
      // Without a scheme of its own, Traefik leaves it to the client.
      const location = `${scheme ? `${scheme}:` : ''}//${authority}${withSlash(filteredPath(settings, request, route))}${request.search}`;
      return redirect(numberOf(settings.statusCode) ?? 302, location);
    },
  } satisfies Record<string, Handler>),
);

/** What a middleware does with a request. The caller follows a chain's links itself. */
export function effectOf(
  { type, settings, role }: Middleware,
  request: Request,
  around: Surroundings,
): Effect {
  if (role === 'other' && type === 'forwardAuth') return { effect: 'asks for no login' };
  if (type === undefined || type === 'plugin') {
    if (role === 'authentication') return gate('lets through only those who are signed in');
    if (role === 'allow-list')
      return { effect: 'lets only some addresses through', gate: { by: 'address' } };
  }
  if (type === undefined)
    return { effect: 'is not in these manifests, so it is not simulated', isNotSimulated: true };
  return HANDLERS.get(type)?.(settings, request, around) ?? { effect: 'passes it on' };
}
