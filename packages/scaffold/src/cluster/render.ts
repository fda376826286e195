import { posix } from 'node:path';
import { resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { fieldChanges } from '@ws-shared/validate/change/fields';
import { generatedBody, type Draft } from '../files/index.js';
import { helmTemplate } from './helm.js';
import { isSecret, objectKey, splitManifests, type Manifest } from './manifests.js';
import type { Package } from './packages.js';

export interface ClusterFile extends Manifest {
  /** The file's path from the output folder. */
  name: string;
}

export interface RenderedPackage {
  pkg: Package;
  files: ClusterFile[];
  secrets: Resource[];
  notes: string[];
}

const MAX_STEM_LENGTH = 100;

/** Names that every file system takes. RBAC names, for one, may hold colons and capitals. */
function withFileNames(manifests: Manifest[], { namespace, name }: Package): ClusterFile[] {
  const taken = new Set<string>();
  return manifests
    .toSorted((a, b) => (objectKey(a.resource) < objectKey(b.resource) ? -1 : 1))
    .map((manifest) => {
      const stem = `${manifest.resource.kind}-${manifest.resource.metadata?.name}`
        .toLowerCase()
        .replace(/[^a-z0-9.-]/g, '_')
        .slice(0, MAX_STEM_LENGTH);
      let unique = stem;
      for (let count = 2; taken.has(unique); count += 1) unique = `${stem}_${count}`;
      taken.add(unique);
      return { ...manifest, name: `${namespace}/${name}/${unique}.yaml` };
    });
}

async function renderOnce(
  { tree }: Draft,
  pkg: Package,
  chartFolder: string,
): Promise<RenderedPackage> {
  const { text, seesGlobals } = await helmTemplate(tree, pkg, chartFolder);
  const manifests = splitManifests(text, pkg);
  const kept = manifests.filter(({ resource }) => !isSecret(resource));
  const secrets = manifests.map(({ resource }) => resource).filter(isSecret);
  const hooks = kept.filter(({ resource }) =>
    textAt(resource, 'metadata', 'annotations', 'helm.sh/hook'),
  );
  const notes = [
    ...secrets.map((secret) => `left out ${resourceId(secret)}, which you must provide`),
    ...hooks.map(
      ({ resource }) =>
        `${resourceId(resource)} is a Helm hook, which kubectl and Flux apply as a plain object`,
    ),
    ...(seesGlobals
      ? []
      : [
          'its chart\'s schema does not allow the environment under "global", so it was rendered without',
        ]),
  ].map((note) => `package ${pkg.namespace}/${pkg.name} in ${pkg.environment.name}: ${note}`);
  return { pkg, files: withFileNames(kept, pkg), secrets, notes };
}

function firstDifference(first: ClusterFile[], second: ClusterFile[]): string | undefined {
  const index = first.findIndex(({ text }, position) => text !== second[position]?.text);
  const resource = first[index]?.resource;
  if (resource === undefined) return first.length === second.length ? undefined : 'its objects';
  const [change] = fieldChanges(resource, second[index]?.resource);
  return change?.field ? `${change.field} of ${resourceId(resource)}` : resourceId(resource);
}

/** Output that is not on disk yet is rendered twice, to catch a chart that never settles. */
export async function renderPackage(
  draft: Draft,
  output: string,
  pkg: Package,
  chartFolder: string,
): Promise<RenderedPackage> {
  const rendered = await renderOnce(draft, pkg, chartFolder);
  const isOnDisk = ({ name, text }: ClusterFile): boolean =>
    generatedBody(draft.read(posix.join(output, name))) === text;
  if (rendered.files.every(isOnDisk)) return rendered;

  const difference = firstDifference(
    rendered.files,
    (await renderOnce(draft, pkg, chartFolder)).files,
  );
  if (difference === undefined) return rendered;
  throw new Refusal({
    path: pkg.path,
    message: `the chart "${pkg.chart}" gives other output on each run (${difference}), so its files would never be up to date`,
    fix: 'Set the value that it makes up (a password, certificate, id or time), or point it at an existing Secret.',
  });
}
