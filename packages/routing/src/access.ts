// Who can get in: the one answer that `routes` and the reports give for a route.
import { limitsAddresses, protectionOf, servingBindings, stepsOn } from './protection.js';
import type { Middleware, Route } from './route.js';

/** The access levels, ordered from the least known protection to the most. */
const LEVELS = [
  'open',
  'sign-in',
  'allow-list',
  'authentication',
  'redirect',
  'not-served',
] as const;

/**
 * - `open`: no authentication or allow-list is known. The backend may have a login of its own.
 * - `sign-in`: its path must be open so that anyone can sign in, or so that a certificate is issued.
 * - `redirect`: it only redirects, so no request reaches a backend.
 */
export type AccessLevel = (typeof LEVELS)[number];

export interface Access {
  level: AccessLevel;
  /** The types of its authentication, such as `forwardAuth`, or a plugin's name. */
  by: string[];
  /** The plugins, and the middlewares that were not checked, which may protect it further. */
  unknown: string[];
}

export const ACCESS_WORDS: Readonly<Record<AccessLevel, string>> = {
  open: 'no known authentication',
  'sign-in': 'sign-in path',
  'allow-list': 'behind an allow-list',
  authentication: 'behind authentication',
  redirect: 'redirect only',
  'not-served': 'not served',
};

/** Signing in, and proving a domain to a certificate authority, must work before anyone is signed in. */
export const OPEN_BY_DESIGN =
  /^\/(?:outpost\.goauthentik\.io|oauth2|_oauth|\.well-known\/acme-challenge)(?:\/|$)/;

function labelOf({ type, settings, reference }: Middleware): string {
  const [plugin] = type === 'plugin' ? Object.keys(settings) : [];
  if (plugin !== undefined) return `plugin ${plugin}`;
  return type === undefined || type === 'plugin' ? reference : type;
}

function levelOf(route: Route): AccessLevel {
  const { dropped, replacedBy, failing, redirect, traefik, children, backends } = route;
  // A route that is only likely to be dropped may well be served, and must not be missed.
  const fault = dropped ?? failing?.fault;
  if ((fault && !fault.isUnproven) || replacedBy) return 'not-served';
  if (redirect || (traefik && !dropped && servingBindings(route).length === 0)) return 'redirect';
  if (children.length > 0) {
    const levels = children.map(levelOf);
    return LEVELS.find((level) => levels.includes(level)) ?? 'not-served';
  }
  if (!fault && backends.every(({ name }) => name === 'noop@internal'))
    return stepsOn(route).length > 0 ? 'redirect' : 'not-served';
  if (protectionOf(route).authentication.length > 0) return 'authentication';
  if (limitsAddresses(route)) return 'allow-list';
  return OPEN_BY_DESIGN.test(route.path) ? 'sign-in' : 'open';
}

export function accessOf(route: Route): Access {
  const level = levelOf(route);
  if (level === 'redirect' || level === 'not-served') return { level, by: [], unknown: [] };
  const { authentication, unknown } = protectionOf(route);
  const labels = (steps: Middleware[]): string[] => [...new Set(steps.map(labelOf))];
  return { level, by: labels(authentication), unknown: labels(unknown) };
}
