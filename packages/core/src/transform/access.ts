// Who may reach a managed Ingress: its entrypoints, its allow-list and single sign-on.
import { field, isRecord, textAt, type Resource } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { ANNOTATIONS, middlewareReference, SSO_ANNOTATION } from '../naming.js';
import { presentFields } from '../render/resolve/settings.js';
import type { EnvironmentValues } from '../values/schema.js';
import type { ManagedSettings } from './settings.js';

export function asksForSso(ingress: Resource): boolean {
  return String(field(ingress, 'metadata', 'annotations', SSO_ANNOTATION)) === 'true';
}

/** Each of these would leave the Ingress open although it asks for single sign-on. */
export function ssoProblems(ingress: Resource, settings: ManagedSettings): Problem[] {
  const path = ['metadata', 'annotations', SSO_ANNOTATION];
  const value = field(ingress, ...path);
  if (field(ingress, 'metadata', 'labels', SSO_ANNOTATION) !== undefined) {
    const label = ['metadata', 'labels', SSO_ANNOTATION];
    return [{ path: label, message: 'is an annotation, not a label', fix: 'Move it.' }];
  }
  if (value !== undefined && (isRecord(value) || !/^(?:true|false)$/.test(String(value)))) {
    return [{ path, message: 'must be "true" or "false"', fix: 'Write one of them, in quotes.' }];
  }
  if (!asksForSso(ingress) || settings.ssoMiddleware) return [];
  const fix =
    'Give the environment an sso.address, and for the component run "ws-shared generate".';
  return [{ path, message: 'asks for single sign-on, but the settings have none', fix }];
}

/** The annotations that the settings give the Ingress. */
export function accessAnnotations(
  ingress: Resource,
  settings: ManagedSettings,
): [string, string][] {
  const own = (key: string): string | undefined =>
    ingress.metadata?.annotations?.[key] ?? undefined;
  const entrypoints =
    settings.internalEntrypoints ||
    (own(ANNOTATIONS.entrypoints) === undefined && settings.entrypoints);
  const added = [
    settings.allowListMiddleware,
    asksForSso(ingress) && settings.ssoMiddleware,
  ].filter(Boolean);
  const listed =
    textAt(ingress, 'metadata', 'annotations', ANNOTATIONS.middlewares)?.split(',') ?? [];
  const middlewares = [...added, ...listed.filter((name) => !added.includes(name.trim()))].join(
    ',',
  );
  return [
    ...(entrypoints ? [[ANNOTATIONS.entrypoints, entrypoints] as [string, string]] : []),
    ...(added.length > 0 ? [[ANNOTATIONS.middlewares, middlewares] as [string, string]] : []),
  ];
}

interface MiddlewareOptions {
  /** The start of their names. */
  name: string;
  namespace: string;
  withSso: boolean;
  /** What kustomize will make of a name. */
  builtName?: (name: string) => string;
}

/** The Middlewares that the environment needs for managed Ingresses, and the settings that name them. */
export function accessMiddlewares(
  { confineInternal, sso }: EnvironmentValues,
  { name, namespace, withSso, builtName = (written) => written }: MiddlewareOptions,
): { middlewares: Resource[]; references: Partial<ManagedSettings> } {
  const middlewares: Resource[] = [];
  const add = (ending: string, spec: object): string => {
    const metadata = { name: `${name}-${ending}`, namespace };
    middlewares.push({ apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', metadata, spec });
    return middlewareReference(namespace, builtName(metadata.name));
  };
  const references: Partial<ManagedSettings> = {};
  if (confineInternal?.allowList?.length) {
    references.allowListMiddleware = add('allow-list', {
      ipAllowList: { sourceRange: confineInternal.allowList },
    });
  }
  if (withSso && sso?.address) {
    references.ssoMiddleware = add('sso', {
      forwardAuth: presentFields({ ...sso, enabled: undefined }),
    });
  }
  return { middlewares, references };
}
