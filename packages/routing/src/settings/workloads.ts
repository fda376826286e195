// The Traefiks that a cluster's units run, read from their pods as Traefik itself would.
import { posix } from 'node:path';
import { entriesAt, field, listAt, parseYamlValue, textAt } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { objectsOfKind } from '../snapshot/objects.js';
import type { Deployed } from '../snapshot/deployed.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { fileMiddlewares } from './dynamic-files.js';
import { versionInTag, type Exposed, type Installation } from './installation.js';
import { StaticConfiguration } from './static-configuration.js';

type Resources = Pick<Snapshot, 'resources'>;

/**
 * Matches Traefik's image, but not `traefik/whoami` or `traefik-forward-auth`. k3s mirrors the
 * image under a longer name.
 */
const IMAGE =
  /(?:^|\/)(?:mirrored-library-|library-|hardened-)?traefik(-hub)?(?::([^/@]+))?(?:@.*)?$/;
const DEFAULT_FILE = /^(?:\/etc\/traefik)?\/traefik\.(?:ya?ml|toml)$/;

const namespaceOf = ({ resource }: Deployed): string | undefined =>
  textAt(resource, 'metadata', 'namespace');
const podOf = ({ resource }: Deployed): unknown => field(resource, 'spec', 'template');

function beside(snapshot: Resources, kind: string, workload: Deployed): Deployed[] {
  return objectsOfKind(snapshot, kind).filter(
    (other) => namespaceOf(other) === namespaceOf(workload),
  );
}

/** The text of the ConfigMap keys that are mounted in a container, by path. */
function mountedFiles(
  snapshot: Resources,
  workload: Deployed,
  container: unknown,
): Map<string, string> {
  const files = listAt(container, 'volumeMounts').flatMap((mount) => {
    const [mountPath = '', subPath] = [textAt(mount, 'mountPath'), textAt(mount, 'subPath')];
    const volume = listAt(podOf(workload), 'spec', 'volumes').find(
      (item) => textAt(item, 'name') === textAt(mount, 'name'),
    );
    const configMap = beside(snapshot, 'ConfigMap', workload).find(
      ({ resource }) => resource.metadata?.name === textAt(volume, 'configMap', 'name'),
    );
    const items = listAt(volume, 'configMap', 'items');
    // A file from elsewhere is still known to be there.
    if (!configMap) return [[mountPath, ''] as const];
    return entriesAt(configMap.resource, 'data').flatMap(([key, text]) => {
      const path =
        items.length > 0
          ? textAt(
              items.find((item) => textAt(item, 'key') === key),
              'path',
            )
          : key;
      if (path === undefined || (subPath ?? path) !== path) return [];
      return [[subPath ? mountPath : posix.join(mountPath, path), String(text)] as const];
    });
  });
  return new Map(files);
}

function readFile(path: string, text: string | undefined): StaticConfiguration | undefined {
  if (!text || path.endsWith('.toml')) return undefined;
  try {
    return StaticConfiguration.fromFile(parseYamlValue(text, path));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Traefik takes a file, or else its arguments, or else its environment, and never mixes them. */
function readConfiguration(
  snapshot: Resources,
  workload: Deployed,
  container: unknown,
): [from: string, StaticConfiguration | undefined] {
  const args = StaticConfiguration.fromArguments(
    [...listAt(container, 'command'), ...listAt(container, 'args')].map(String),
  );
  const files = mountedFiles(snapshot, workload, container);
  const path = args.text('configFile') ?? [...files.keys()].find((file) => DEFAULT_FILE.test(file));
  if (path !== undefined) return [`the file ${path}`, readFile(path, files.get(path))];
  // A shell hides the arguments in its script.
  if (args.text('c') !== undefined) return ['the script', undefined];
  if (!args.isEmpty) return ['the arguments', args];
  const environment = StaticConfiguration.fromEnvironment(
    listAt(container, 'env').map((variable) => [
      textAt(variable, 'name') ?? '',
      textAt(variable, 'value') ?? '$(unknown)',
    ]),
  );
  const isWhole = !environment.isEmpty && listAt(container, 'envFrom').length === 0;
  return ['the environment', isWhole ? environment : undefined];
}

/** The texts that the file provider reads. One that is not known is empty. */
function dynamicFiles(
  config: StaticConfiguration | undefined,
  files: Map<string, string>,
): (string | undefined)[] {
  const directory = config?.text('providers.file.directory');
  const filename = config?.text('providers.file.filename');
  if (directory === undefined) return filename === undefined ? [] : [files.get(filename)];
  return [...files].flatMap(([path, text]) =>
    `${path}/`.startsWith(posix.join(directory, '/')) ? text : [],
  );
}

/** Where the ports of Services, and then those of the node, lead in a container. */
export function exposedPorts(servicePorts: unknown[], containerPorts: unknown[]): Exposed[] {
  const isUdp = (port: unknown): boolean => textAt(port, 'protocol') === 'UDP';
  return [
    ...servicePorts.map((item) => {
      const target = field(item, 'targetPort') ?? field(item, 'port');
      const named = containerPorts.find((port) => field(port, 'name') === target);
      return {
        port: Number(field(item, 'port')),
        target: Number(field(named, 'containerPort') ?? target),
        isUdp: isUdp(item),
      };
    }),
    ...containerPorts.map((item) => ({
      port: Number(field(item, 'hostPort')),
      target: Number(field(item, 'containerPort')),
      isUdp: isUdp(item),
    })),
  ].filter(({ port }) => port > 0);
}

/** The Services that select the workload. Those that reach outside the cluster come first. */
function servicesOf(snapshot: Resources, workload: Deployed): Deployed[] {
  const labels = field(podOf(workload), 'metadata', 'labels');
  const isInternal = ({ resource }: Deployed): number =>
    Number((textAt(resource, 'spec', 'type') ?? 'ClusterIP') === 'ClusterIP');
  return beside(snapshot, 'Service', workload)
    .filter(({ resource }) => {
      const selector = entriesAt(resource, 'spec', 'selector');
      return selector.length > 0 && selector.every(([key, value]) => field(labels, key) === value);
    })
    .sort((a, b) => isInternal(a) - isInternal(b));
}

/** A container that runs Traefik as a controller. */
export interface TraefikWorkload {
  workload: Deployed;
  container: unknown;
  services: Deployed[];
  installation: Installation;
}

export function workloadInstallations(snapshot: Resources): Installation[] {
  return traefikWorkloads(snapshot).map(({ installation }) => installation);
}

export function traefikWorkloads(snapshot: Resources): TraefikWorkload[] {
  const workloads = ['Deployment', 'DaemonSet', 'StatefulSet'].flatMap((kind) =>
    objectsOfKind(snapshot, kind),
  );
  return workloads.flatMap((workload) =>
    listAt(podOf(workload), 'spec', 'containers').flatMap((container): TraefikWorkload[] => {
      const image = IMAGE.exec(textAt(container, 'image') ?? '');
      if (!image) return [];
      const [, hub, tag] = image;
      const [from, configuration] = readConfiguration(snapshot, workload, container);
      const [name = 'traefik', namespace] = [
        workload.resource.metadata?.name,
        namespaceOf(workload),
      ];
      // A Traefik that is only some application's proxy reads no routes from the cluster.
      const isController = configuration
        ? configuration.namesIn('providers').some((provider) => /^kubernetes/i.test(provider))
        : name.includes('traefik');
      if (!isController) return [];
      const owner = `${workload.resource.kind} ${namespace ? `${namespace}/` : ''}${name}`;
      const services = servicesOf(snapshot, workload);
      const servicePorts = services.flatMap(({ resource }) => listAt(resource, 'spec', 'ports'));
      const installation: Installation = {
        name,
        namespace,
        podLabels: field(podOf(workload), 'metadata', 'labels') as Installation['podLabels'],
        // Traefik Hub numbers its releases apart.
        version: hub ? undefined : versionInTag(tag),
        configuration,
        fileMiddlewares: fileMiddlewares(
          dynamicFiles(configuration, mountedFiles(snapshot, workload, container)),
        ),
        exposed: exposedPorts(servicePorts, listAt(container, 'ports')),
        origin: {
          from: 'read',
          source: `${configuration ? from : 'the image'} of ${owner}`,
          deployed: workload,
        },
      };
      return [{ workload, container, services, installation }];
    }),
  );
}
