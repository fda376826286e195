// What a snapshot keeps of a build. The rest would only slow the cache down, or leak into it.
import { entriesAt, field, isRecord, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { kindOf } from '../kinds.js';
import type { Deployed } from './deployed.js';

function pick(value: unknown, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(entriesAt(value).filter(([key]) => keys.includes(key)));
}

export const CERT_MANAGER_IMAGE = 'cert-manager-controller';

function keptUser(holder: unknown): object {
  const securityContext = pick(field(holder, 'securityContext'), ['runAsUser', 'runAsNonRoot']);
  return Object.keys(securityContext).length > 0 ? { securityContext } : {};
}

/** Lists keep their length, so that a field's path is the same as in the manifest. */
function keptContainer(container: unknown): unknown {
  // Traefik's settings are read from its image, its command line and its environment.
  const isTraefik = textAt(container, 'image')?.includes('traefik') === true;
  // Flux's version and feature gates are read from this controller.
  const isFlux = textAt(container, 'image')?.includes('kustomize-controller') === true;
  const env = listAt(container, 'env').map((variable) =>
    isTraefik && textAt(variable, 'name')?.startsWith('TRAEFIK_')
      ? variable
      : pick(variable, ['name', 'valueFrom']),
  );
  const mounts = entriesAt(pick(container, ['volumeMounts', 'volumeDevices'])).map(
    ([key, list]) => [key, listAt(list).map((mount) => pick(mount, ['name']))],
  );
  return {
    ...pick(container, ['name', 'ports', 'envFrom', 'restartPolicy']),
    ...Object.fromEntries(mounts),
    ...keptUser(container),
    ...(isTraefik && pick(container, ['image', 'command', 'args', 'volumeMounts'])),
    ...(isFlux && pick(container, ['image', 'args'])),
    ...(textAt(container, 'image')?.includes(CERT_MANAGER_IMAGE) &&
      pick(container, ['image', 'command', 'args'])),
    ...(env.length > 0 && { env }),
  };
}

function keptPodSpec(spec: unknown): unknown {
  const containers = ['containers', 'initContainers']
    .filter((key) => field(spec, key) !== undefined)
    .map((key) => [key, listAt(spec, key).map(keptContainer)]);
  const keys = [
    'serviceAccountName',
    'serviceAccount',
    'imagePullSecrets',
    'hostNetwork',
    'volumes',
  ];
  return { ...pick(spec, keys), ...keptUser(spec), ...Object.fromEntries(containers) };
}

function withKeptPods(value: unknown, [step, ...rest]: FieldPath): unknown {
  if (!isRecord(value)) return value;
  if (step === undefined) return { ...value, spec: keptPodSpec(value.spec) };
  return step in value ? { ...value, [step]: withKeptPods(value[step], rest) } : value;
}

const INSTALLATION_KINDS = new Set([
  'Deployment',
  'DaemonSet',
  'StatefulSet',
  'Service',
  'ConfigMap',
]);

/** The objects that Traefik's settings are read from, if the unit may run Traefik. */
export function traefikInstallations(objects: readonly Deployed[]): Deployed[] {
  const runsTraefik = objects.some(({ resource }) =>
    listAt(resource, 'spec', 'template', 'spec', 'containers').some((container) =>
      textAt(container, 'image')?.includes('traefik'),
    ),
  );
  return runsTraefik ? objects.filter(({ resource }) => INSTALLATION_KINDS.has(resource.kind)) : [];
}

function isTraefikFile(key: string, text: unknown): boolean {
  const isDynamic =
    /^(?:http|tcp|tls):/m.test(String(text)) &&
    /^ +(?:middlewares|routers|options):/m.test(String(text));
  return /\.ya?ml$/.test(key) && (isDynamic || /^entryPoints:/im.test(String(text)));
}

export function isCertManagerFile(text: unknown): boolean {
  return String(text).includes('controller.config.cert-manager.io/');
}

/** The settings of Argo CD that rules read, by the name of their ConfigMap. */
const ARGO_CD_SETTINGS = new Map([
  ['argocd-cm', ['resource.exclusions', 'globalProjects']],
  ['argocd-cmd-params-cm', ['application.namespaces', 'applicationsetcontroller.namespaces']],
]);

function isValueKept({ kind, metadata }: Resource, key: string, text: unknown): boolean {
  if (kind !== 'ConfigMap') return false;
  const settings = ARGO_CD_SETTINGS.get(metadata?.name ?? '');
  return settings?.includes(key) ?? (isTraefikFile(key, text) || isCertManagerFile(text));
}

/** This annotation repeats the whole object, with a Secret's values. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * Cuts an object down as the table of kinds says. A Secret or a ConfigMap keeps its keys and none of
 * its values but the configuration of Traefik and cert-manager, and a few settings of Argo CD. A
 * workload keeps what its pods offer and need.
 */
export function keptFields(resource: Resource): Resource {
  const { apiVersion, kind, metadata } = resource;
  const { podTemplate, keeps } = kindOf(resource) ?? {};
  if (podTemplate) return withKeptPods(resource, podTemplate) as Resource;
  if (keeps === undefined) return resource;
  if (keeps === 'metadata') return { apiVersion, kind, metadata };
  const annotations = entriesAt(metadata, 'annotations').filter(([key]) => key !== LAST_APPLIED);
  const keys = ['data', 'stringData', 'binaryData'].flatMap((map) => entriesAt(resource, map));
  return {
    apiVersion,
    kind,
    metadata: {
      ...pick(metadata, ['name', 'namespace', 'labels']),
      ...(annotations.length > 0 && {
        annotations: Object.fromEntries(annotations) as Record<string, string>,
      }),
    },
    ...pick(resource, ['type']),
    ...('sops' in resource && { sops: {} }),
    data: Object.fromEntries(
      keys.map(([key, text]) => [key, isValueKept(resource, key, text) ? text : '']),
    ),
  };
}
