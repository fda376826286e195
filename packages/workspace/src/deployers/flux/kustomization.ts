import { posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import { foldersAbove } from '../../repository.js';
import type { KustomizationEdits, PostBuild } from '../../unit.js';
import { mayGainKeys, readData } from '../data.js';
import type { ReaderContext, Reading } from '../reader.js';
import { fluxRevision } from '../revisions.js';
import { notInArtifact, omissionFinder } from './artifact-files.js';
import { describeSource, findSource, isAwaited, locate, unfetchedSubmodules } from './sources.js';

/**
 * What Flux lists for a folder without a kustomization: each YAML file below it, but a subfolder
 * with a kustomization in place of its files.
 */
function generatedResources(folder: string, files: readonly string[]): string[] {
  const paths = files.map((file) => (folder === '.' ? file : file.slice(folder.length + 1)));
  const kustomized = new Set(
    paths
      .filter((path) => KUSTOMIZATION_FILES.some((name) => name === posix.basename(path)))
      .map((path) => posix.dirname(path)),
  );
  const resources = paths.flatMap((path) => {
    return (
      foldersAbove(path).find((one) => kustomized.has(one)) ?? (/\.ya?ml$/.test(path) ? path : [])
    );
  });
  // With the prefix, kustomize takes no name for a URL.
  return [...new Set(resources)].map((path) => `./${path}`);
}

/** The `patches` and `images` of a Kustomization or of a HelmRelease's post-renderer. */
export function patchesAndImages(holder: unknown): KustomizationEdits {
  const patches = [
    ...listAt(holder, 'patches'),
    ...listAt(holder, 'patchesStrategicMerge').map((patch) => ({ patch: JSON.stringify(patch) })),
    ...listAt(holder, 'patchesJson6902').map((item) => ({
      target: field(item, 'target'),
      patch: JSON.stringify(field(item, 'patch')),
    })),
  ];
  const images = listAt(holder, 'images') as NonNullable<KustomizationEdits['images']>;
  return { ...(patches.length > 0 && { patches }), ...(images.length > 0 && { images }) };
}

function textMap(value: unknown, ...path: string[]): Record<string, string> {
  return Object.fromEntries(
    entriesAt(value, ...path).map(([key, one]) => [key, String(one ?? '')]),
  );
}

/** The `commonMetadata` of a Kustomization or a HelmRelease. */
export function commonMetadata({ spec }: Resource): Pick<PostBuild, 'labels' | 'annotations'> {
  if (!field(spec, 'commonMetadata')) return {};
  return {
    labels: textMap(spec, 'commonMetadata', 'labels'),
    annotations: textMap(spec, 'commonMetadata', 'annotations'),
  };
}

async function readVariables(
  { spec, metadata }: Resource,
  context: ReaderContext,
): Promise<{ variables: NonNullable<PostBuild['variables']>; holdsSecrets: boolean }> {
  let holdsSecrets = false;
  const referenced = listAt(spec, 'postBuild', 'substituteFrom').map(async (reference) => {
    const [kind, name] = [textAt(reference, 'kind') ?? '', textAt(reference, 'name') ?? ''];
    const found = context.find(kind, metadata?.namespace, name);
    if (found === undefined) return { kind, name, namespace: metadata?.namespace };
    const whole = await context.whole(found);
    const values = readData(whole);
    holdsSecrets ||= kind === 'Secret' && Object.values(values).some((value) => value !== null);
    return { values, ...(mayGainKeys(whole) && { isPartial: true }) };
  });
  // The parent fills in a variable of a patch before this Kustomization sees it.
  const edits = context.parent.hasVariables
    ? JSON.stringify({ ...(spec as object), postBuild: {} })
    : '';
  const inherited = edits.match(/(?<=\$\{)[_a-zA-Z]\w*/g)?.map((name) => [name, null] as const);
  const variables = [
    ...(inherited ? [{ values: Object.fromEntries(inherited) }] : []),
    ...(context.mutatesKustomizations() ? [{ values: {}, isPartial: true }] : []),
    ...(await Promise.all(referenced)),
    { values: textMap(spec, 'postBuild', 'substitute') },
  ];
  return { variables, holdsSecrets };
}

export async function readKustomization(
  kustomization: Resource,
  context: ReaderContext,
  source = findSource(field(kustomization, 'spec', 'sourceRef'), kustomization, context),
): Promise<Reading> {
  const { spec } = kustomization;
  const { parent } = context;
  const namespace = textAt(spec, 'targetNamespace');
  const { variables, holdsSecrets } = await readVariables(kustomization, context);
  const missing = variables.flatMap((layer) => ('values' in layer ? [] : layer.kind));
  if (isAwaited(source, context)) missing.push(source.kind);
  if (missing.length > 0 && !context.isFinal) {
    // Secrets are often made by hand, so they are the least likely to turn up.
    const patience = missing.reduce((sum, kind) => sum + (kind === 'Secret' ? 1 : 3), 0);
    return { isWaiting: true, patience };
  }

  const written = textAt(spec, 'path') ?? '.';
  const at = ['spec', 'path'];
  if (parent.hasVariables && holdsVariable(written)) {
    const reason = `only the cluster knows the variable in the path ${written}`;
    return { unseen: [{ cause: 'skipped', reason, namespace, field: at }] };
  }
  const located = locate(source, written, context);
  if (located === undefined) {
    const reason = `${written} comes from ${describeSource(source)}`;
    return { unseen: [{ cause: 'other-repository', reason, namespace, field: at }] };
  }
  const { path, artifact, isFromGit, doubt } = located;
  const { revision } = fluxRevision(located.source.resource?.spec);
  const pinned = await context.pinnedPathReason(artifact.root, revision, path);
  if (pinned) return { unseen: [{ cause: 'skipped', reason: pinned, namespace, field: at }] };
  if (context.typeOf(path) !== 'folder') {
    const fix = "Give a folder, starting at the repository's root.";
    return { problems: [{ path: at, message: `there is no folder ${written}`, fix }] };
  }

  const exists = (name: string): boolean => context.typeOf(posix.join(path, name)) !== 'missing';
  const omission = omissionFinder(artifact, context.readText);
  const own = KUSTOMIZATION_FILES.find(exists);
  const ownOmission = own === undefined ? undefined : omission(posix.join(path, own));
  const files = own === undefined || ownOmission ? context.filesUnder(path) : [];
  const kept = files.filter((file) => !omission(file));
  // An artifact may keep a folder whose files it leaves out, so the folder itself is asked about too.
  const lost =
    isFromGit && kept.length === 0 && files.length > 0 && omission(posix.join(path, '_'));
  if (lost) return { problems: [{ ...notInArtifact(path, lost), path: at }] };

  const components = listAt(spec, 'components')
    .map(String)
    .filter((component) => field(spec, 'ignoreMissingComponents') !== true || exists(component));
  const edits: KustomizationEdits = {
    resources: own === undefined ? generatedResources(path, kept) : undefined,
    namespace,
    namePrefix: textAt(spec, 'namePrefix'),
    nameSuffix: textAt(spec, 'nameSuffix'),
    components: components.length > 0 ? components : undefined,
    ...patchesAndImages(spec),
  };
  const postBuild = {
    ...(field(spec, 'postBuild') || context.mutatesKustomizations() ? { variables } : {}),
    ...(field(spec, 'postBuild', 'substituteStrategy') === 'Always' && { isAlways: true }),
    ...commonMetadata(kustomization),
  };
  const hasUnknown = variables.some(
    (layer) =>
      !('values' in layer) || layer.isPartial || Object.values(layer.values).includes(null),
  );
  const unit = {
    source: {
      kind: 'kustomize',
      path,
      ...(Object.values(edits).some(Boolean) && { edits, editsAt: ['spec'] }),
      unfetchedSubmodules: unfetchedSubmodules(located, context),
      ...(isFromGit && { artifact }),
      options: { enableHelm: false, loadRestrictor: 'LoadRestrictionsNone' },
      ...(Object.keys(postBuild).length > 0 && { postBuild }),
    } as const,
    field: at,
    namespace,
    cluster: remoteCluster(kustomization),
    hasVariables: hasUnknown || (parent.hasVariables && holdsVariable(JSON.stringify(spec))),
    holdsSecrets: holdsSecrets || parent.holdsSecrets,
    ...(doubt && { doubt }),
  };
  return { units: [unit] };
}

/** Flux applies to another cluster if it is given a kubeconfig. The name of the Secret or ConfigMap stands for that cluster. */
export function remoteCluster({ spec }: Resource): string | undefined {
  const config = field(spec, 'kubeConfig');
  return textAt(config, 'secretRef', 'name') ?? textAt(config, 'configMapRef', 'name');
}
