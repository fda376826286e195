// Puts what kustomize builds on the loopback cluster, behind a real Traefik.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isResource, parseYaml } from '@ws-shared/manifests';
import { freePort, startEchoBackends, startTraefik } from '@ws-shared/test-cluster';
import { kustomizeBuild } from '@ws-shared/testkit';

/** The entrypoints as a cluster numbers them. Here each gets a free port instead. */
const ENTRYPOINTS = { web: 8000, websecure: 8443, internal: 9080, internalsecure: 9443 };

export function resourcesIn(text) {
  return parseYaml(text, 'output').filter(isResource);
}

/** Every overlay of an example's environment. */
export function build(repo, environment) {
  const apps = readdirSync(join(repo, 'apps')).map((app) => `apps/${app}/overlays/${environment}`);
  const clusters = readdirSync(repo).includes('clusters') ? [`clusters/${environment}`] : [];
  return [...apps, ...clusters].flatMap((folder) =>
    resourcesIn(kustomizeBuild(join(repo, folder))),
  );
}

function onFreePorts(resource, ports) {
  if (resource.kind !== 'Gateway') return resource;
  const listeners = resource.spec.listeners.map((listener) => {
    const name = Object.keys(ENTRYPOINTS).find((key) => ENTRYPOINTS[key] === listener.port);
    return { ...listener, port: ports[name] };
  });
  return { ...resource, spec: { ...resource.spec, listeners } };
}

/** Resolves with a Traefik whose `stop` also takes the routes off the cluster. */
export async function deploy(cluster, resources) {
  const ports = {};
  for (const name of Object.keys(ENTRYPOINTS)) ports[name] = await freePort();
  const namespaces = new Set(resources.flatMap(({ metadata }) => metadata.namespace ?? []));
  const backends = await startEchoBackends(resources.filter(({ kind }) => kind === 'Service'));
  await cluster.apply(
    ...[...namespaces].map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      metadata: { name: 'traefik' },
      spec: { controller: 'traefik.io/ingress-controller' },
    },
    ...resources.map((resource) => onFreePorts(resource, ports)),
    ...backends.slices,
  );
  const traefik = await startTraefik(cluster, { entrypoints: ports, withCrds: true });
  return {
    send: traefik.send,
    async stop() {
      backends.stop();
      await traefik.stop();
      const routing = resources.filter(({ kind }) => /Ingress|Route|Gateway|Secret/.test(kind));
      for (const resource of routing)
        await cluster.request('DELETE', await cluster.pathOf(resource));
    },
  };
}
