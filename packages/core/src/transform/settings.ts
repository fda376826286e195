import { isRecord, type Resource } from '@ws-shared/manifests';
import { tlsSecretName } from '../naming.js';
import type { EnvironmentValues } from '../values/schema.js';

export const SETTINGS_NAME = 'ingress-environment-config';

const KEYS = [
  'localDomainSuffix',
  'ingressClassName',
  'tlsEnabled',
  'clusterIssuer',
  'namespacedIssuer',
  'existingSecret',
  'secretNameSuffix',
] as const;

const OPTIONAL_KEYS = [
  'entrypoints',
  'internalEntrypoints',
  'allowListMiddleware',
  'ssoMiddleware',
] as const;

/** The data of the component's ConfigMap, in which `""` means none. */
export type ManagedSettings = Record<(typeof KEYS)[number], string> &
  Partial<Record<(typeof OPTIONAL_KEYS)[number], string>>;

/** Without the Middlewares, whose names depend on the place. Undefined if there is no internal suffix. */
export function managedSettings(values: EnvironmentValues): ManagedSettings | undefined {
  const suffix = values.domains?.localDomainSuffix;
  if (!suffix) return undefined;
  const tls = values.tls?.enabled ? values.tls : undefined;
  const [entrypoints, internalEntrypoints] = [
    values.traefik?.router?.entrypoints,
    values.confineInternal?.entrypoints,
  ];
  return {
    localDomainSuffix: suffix,
    ingressClassName: values.defaultIngress?.className ?? 'traefik',
    tlsEnabled: String(tls !== undefined),
    clusterIssuer: tls?.issuer ?? '',
    namespacedIssuer: tls?.namespacedIssuer ?? '',
    existingSecret: tls?.existingSecret ?? '',
    secretNameSuffix: tlsSecretName('', suffix).slice(1),
    ...(entrypoints && { entrypoints }),
    ...(internalEntrypoints && { internalEntrypoints }),
  };
}

export function settingsConfigMap(settings: ManagedSettings): Resource {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: SETTINGS_NAME, annotations: { 'config.kubernetes.io/local-config': 'true' } },
    data: settings,
  };
}

/** Reads a ConfigMap's data back. Undefined unless it has every required key. */
export function readManagedSettings(data: unknown): ManagedSettings | undefined {
  if (!isRecord(data) || KEYS.some((key) => data[key] === undefined)) return undefined;
  return Object.fromEntries(
    [...KEYS, ...OPTIONAL_KEYS.filter((key) => key in data)].map((key) => [
      key,
      String(data[key] ?? ''),
    ]),
  ) as ManagedSettings;
}
