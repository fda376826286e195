import { authenticationBypass } from './checks/authentication-bypass.js';
import { invalidMiddleware } from './checks/invalid-middleware.js';
import { invalidRule } from './checks/invalid-rule.js';
import { redirectLoop } from './checks/redirect-loop.js';
import { tlsSettingsIgnored } from './checks/tls-settings-ignored.js';
import {
  backendNameCollision,
  crossNamespaceReference,
  externalNameService,
  invalidRoute,
  listenerPort,
  notWatchedByTraefik,
  traefikApiGroup,
  unknownCertResolver,
} from './checks/traefik-faults.js';
import { traefikObjectNotFound } from './checks/traefik-object-not-found.js';
import { unknownEntrypoint } from './checks/unknown-entrypoint.js';
import type { Rule } from './rule.js';

/** The rules about Traefik's own kinds, its settings and its middlewares. */
export const TRAEFIK_RULES: readonly Rule[] = [
  invalidRule,
  invalidRoute,
  invalidMiddleware,
  traefikObjectNotFound,
  traefikApiGroup,
  notWatchedByTraefik,
  unknownEntrypoint,
  unknownCertResolver,
  crossNamespaceReference,
  externalNameService,
  listenerPort,
  backendNameCollision,
  tlsSettingsIgnored,
  redirectLoop,
  authenticationBypass,
];
