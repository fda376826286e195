import { valuesSchema, type Entry } from '@ws-shared/core';
import { check } from '@ws-shared/core/checking';
import { UsageError, type FieldPath } from '@ws-shared/problems';
import type { OverlayChoice } from '../overlays/targets.js';
import { compact, emptyValues } from '../yaml/index.js';

export interface IngressRequest extends OverlayChoice {
  service: string;
  namespace?: string;
  /** The port's name or number. */
  port?: string | number;
  access?: string;
  /** The Ingress's name. */
  name?: string;
  /** The host's name before the suffix. */
  hostName?: string;
  subdomain?: string;
  /** Each path is `/path`, `/path=service`, `/path=service:port` or `/path=:port`. */
  paths?: readonly string[];
  pathType?: string;
  className?: string;
  sso?: boolean;
  release?: string;
  update?: boolean;
  /** Keep the application's entries in one list for all its environments. */
  shared?: boolean;
}

/** The option that sets each field, most specific first. */
const OPTIONS: Record<string, string> = {
  'service.namespace': '--namespace',
  'service.name': '<service>',
  'service.port': '--port',
  'ingress.name': '--name',
  'ingress.accessPattern': '--access',
  'ingress.className': '--class',
  'ingress.pathType': '--path-type',
  'ingress.path': '--path',
  'domains.name': '--host-name',
  'domains.subdomain': '--subdomain',
};

function optionAt([, , ...field]: FieldPath): string | undefined {
  return Object.entries(OPTIONS).find(([prefix]) => field.join('.').startsWith(prefix))?.[1];
}

function portOf(port: string | number | undefined): object | undefined {
  if (port === undefined) return undefined;
  return /^\d+$/.test(`${port}`) ? { number: Number(port) } : { name: `${port}` };
}

function pathOf(given: string): { path: string; service?: object } {
  const [, path, name, port] = /^(.*)=([^=:/]*)(?::([^=/]+))?$/s.exec(given) ?? [];
  if (path === undefined || !(name || port)) return { path: given };
  return { path, service: { name: name || undefined, port: portOf(port) } };
}

/** The entry of `ingresses` that says what was asked and no more. */
export function requestedEntry(request: IngressRequest): Entry {
  const paths = (request.paths ?? []).map(pathOf);
  const [only] = paths.length === 1 && paths[0]?.service === undefined ? paths : [];
  const entry = compact({
    service: { name: request.service, namespace: request.namespace, port: portOf(request.port) },
    ingress: {
      name: request.name,
      accessPattern: request.access,
      className: request.className,
      path: only?.path,
      pathType: request.pathType,
      paths: only || paths.length === 0 ? undefined : paths,
    },
    domains: { name: request.hostName, subdomain: request.subdomain },
    sso: { enabled: request.sso },
  });
  // `--class ""` is how to ask for no class.
  const empty = emptyValues(entry, ['ingresses', 0]).filter(
    ({ path }) => !path?.includes('className'),
  );
  const problems = empty.length > 0 ? empty : check(valuesSchema, { ingresses: [entry] }).problems;
  if (problems === undefined) return entry as Entry;
  throw new UsageError(
    problems.map(({ path = [], message, fix }) => ({ file: optionAt(path), message, fix })),
  );
}
