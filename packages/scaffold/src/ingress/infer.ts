import type { Entry } from '@ws-shared/core';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { UsageError } from '@ws-shared/problems';
import type { Draft } from '../files/index.js';
import { readKustomization } from '../overlays/kustomization.js';
import { findObject } from '../overlays/objects.js';
import type { Release } from '../overlays/releases.js';
import { compact } from '../yaml/index.js';

/** The port to write. Undefined when the port that the entry would get anyway is one of the Service's. */
function choosePort(
  service: Resource,
  { values }: Release,
  inherited?: unknown,
): Entry['service']['port'] {
  const usual = inherited ?? field(values, 'defaultServicePort');
  const ports = listAt(service, 'spec', 'ports').map((port) => ({
    name: textAt(port, 'name'),
    number: Number(field(port, 'port')),
  }));
  const defaultNumber = field(usual, 'number');
  const defaultName = textAt(usual, 'name') ?? (defaultNumber ? '' : 'http');
  const byDefault = ports.find(({ name, number }) =>
    defaultName ? name === defaultName : number === defaultNumber,
  );
  const needsNumber = field(values, 'gateway', 'enabled') === true;
  if (ports.length === 0 || (byDefault && (!needsNumber || field(inherited, 'number'))))
    return undefined;
  const chosen = byDefault ?? (ports.length === 1 ? ports[0] : undefined);
  if (chosen) return { number: chosen.number };
  const choices = ports.map(({ name, number }) => name ?? number).join(', ');
  throw new UsageError({
    message: `the Service ${service.metadata?.name} has several ports (${choices})`,
    fix: 'Choose one with --port, or after the Service in --path.',
  });
}

interface Known {
  /** The entry that the request changes. */
  present: unknown;
  destination: (folder: string) => string | undefined;
}

type Paths = NonNullable<NonNullable<Entry['ingress']>['paths']>;

/** A path to another Service gets a port of its own where the entry's is not one of that Service's. */
function withPathPorts(
  draft: Draft,
  folder: string,
  entry: Entry,
  release: Release,
  present: unknown,
): Entry {
  const inherited = entry.service.port ?? field(present, 'service', 'port');
  const paths = entry.ingress?.paths?.map((path): Paths[number] => {
    const { name, port: given } = path.service ?? {};
    const found =
      name && name !== entry.service.name && !given && findObject(draft, folder, 'Service', name);
    const port = found ? choosePort(found.object, release, inherited) : undefined;
    return port ? { ...path, service: { name, port } } : path;
  });
  return paths ? { ...entry, ingress: { ...entry.ingress, paths } } : entry;
}

function withOwnService(
  draft: Draft,
  folder: string,
  entry: Entry,
  release: Release,
  destination: Known['destination'],
): Entry {
  const { name, namespace: givenNamespace, port: givenPort } = entry.service;
  const usesOwn = ({ service }: Paths[number]): boolean =>
    !service?.port && (service?.name ?? name) === name;
  const needsPort = !givenPort && (entry.ingress?.paths?.some(usesOwn) ?? true);
  if (givenNamespace && !needsPort) return entry;

  const found = findObject(draft, folder, 'Service', name);
  const namespace =
    givenNamespace ??
    found?.namespace ??
    release.namespace ??
    textAt(readKustomization(draft, folder)?.content, 'namespace') ??
    destination(folder);
  if (namespace === undefined) {
    draft.note(
      `${folder} names no namespace for ${name}, so its ingress is in "default", or under Argo CD in Argo CD's own; --namespace sets another`,
    );
  }
  const port = found && needsPort ? choosePort(found.object, release) : givenPort;
  return { ...entry, service: compact({ name, namespace, port }) as Entry['service'] };
}

/** Takes the namespace and ports that were not given from the Services, if the overlay has them. */
export function withServiceDetails(
  draft: Draft,
  folder: string,
  entry: Entry,
  release: Release,
  { present, destination }: Known,
): Entry {
  const own =
    present === undefined ? withOwnService(draft, folder, entry, release, destination) : entry;
  return withPathPorts(draft, folder, own, release, present);
}
