import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isResource, parseYaml, type Resource } from '@ws-shared/manifests';
import { readText } from '@ws-shared/system';
import { bodyOf, type ApiClient, type ApiResponse } from './api.js';
import { waitFor } from './wait.js';

export interface ObjectClient {
  /** The object's URL path; without a name, its collection's. The namespace defaults to `default`. */
  pathOf: (resource: Resource) => Promise<string>;
  /** Creates an object, refusing unknown fields as kubectl does. A refusal is a result. */
  create: (resource: Resource, options?: { dryRun?: boolean }) => Promise<ApiResponse>;
  /** Creates or updates objects in order, by server-side apply. Throws on a refusal. */
  apply: (...resources: Resource[]) => Promise<void>;
  /** Installs the CRDs in these files or folders, and waits until they are served. */
  installCrds: (...paths: string[]) => Promise<void>;
}

interface Discovery {
  resources?: { name: string; kind: string; namespaced: boolean }[];
}

interface CrdSpec {
  group: string;
  names: { kind: string };
  versions: { name: string; served: boolean }[];
}

function readCrds(path: string): Resource[] {
  if (statSync(path).isDirectory()) {
    const files = readdirSync(path).filter((file) => /\.ya?ml$/.test(file));
    return files.flatMap((file) => readCrds(join(path, file)));
  }
  return parseYaml(readText(path), path)
    .filter(isResource)
    .filter(({ kind }) => kind === 'CustomResourceDefinition');
}

export function objectClient({ request }: ApiClient): ObjectClient {
  const discovered = new Map<string, Discovery>();

  async function collectionOf(resource: Resource): Promise<string | undefined> {
    const base = `/${resource.apiVersion.includes('/') ? 'apis' : 'api'}/${resource.apiVersion}`;
    const lookUp = (): NonNullable<Discovery['resources']>[number] | undefined =>
      discovered
        .get(base)
        ?.resources?.find(({ name, kind }) => kind === resource.kind && !name.includes('/'));
    if (!lookUp()) discovered.set(base, (await request<Discovery>('GET', base)).body);
    const type = lookUp();
    if (!type?.namespaced) return type && `${base}/${type.name}`;
    return `${base}/namespaces/${resource.metadata?.namespace ?? 'default'}/${type.name}`;
  }

  async function pathOf(resource: Resource): Promise<string> {
    const collection = await collectionOf(resource);
    if (collection === undefined) {
      throw new Error(`The cluster does not serve ${resource.apiVersion} ${resource.kind}.`);
    }
    const name = resource.metadata?.name;
    return name ? `${collection}/${encodeURIComponent(name)}` : collection;
  }

  async function apply(...resources: Resource[]): Promise<void> {
    for (const resource of resources) {
      const path = `${await pathOf(resource)}?fieldManager=tests&force=true`;
      bodyOf(
        await request('PATCH', path, resource, { contentType: 'application/apply-patch+yaml' }),
      );
    }
  }

  return {
    pathOf,
    apply,
    async create(resource, { dryRun = false } = {}) {
      const path = await pathOf({ ...resource, metadata: { ...resource.metadata, name: '' } });
      const query = `?fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
      return request('POST', path + query, resource);
    },
    async installCrds(...paths) {
      const crds = paths.flatMap(readCrds);
      for (const crd of crds) {
        const path = await pathOf({ ...crd, metadata: {} });
        bodyOf(await request('POST', path, crd));
      }
      for (const { group, names, versions } of crds.map(({ spec }) => spec as CrdSpec)) {
        for (const { name } of versions.filter(({ served }) => served)) {
          const type = { apiVersion: `${group}/${name}`, kind: names.kind };
          await waitFor(`${type.apiVersion} ${type.kind}`, () => collectionOf(type));
        }
      }
    },
  };
}
