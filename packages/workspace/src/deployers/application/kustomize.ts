import { posix } from 'node:path';
import { entriesAt, field, listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import type { KustomizationEdits, KustomizeSource } from '../../unit.js';
import { withEnvironment, type ApplicationSource } from './source.js';

type Image = NonNullable<KustomizationEdits['images']>[number];

/** `name=newName:tag`, `name:tag` or `name@digest`, as `kustomize edit set image` takes it. */
function parseImage(text: string, own: readonly unknown[]): Image {
  const [first = '', second] = text.split('=');
  const [, named = '', newTag, digest] =
    /^(.*?)(?::([\w.*-]+))?(?:@(.*))?$/.exec(second ?? first) ?? [];
  const name = second === undefined ? named : first;
  const image = { name, newName: second === undefined ? undefined : named, newTag, digest };
  // `*` keeps what the kustomization has.
  const before = own.find((one) => textAt(one, 'name') === name);
  const kept = Object.entries(image).map(([key, value]) => [
    key,
    value === '*' ? textAt(before, key) : value,
  ]);
  return Object.fromEntries(kept) as Image;
}

function ownKustomization({ context }: ApplicationSource, folder: string): unknown {
  const file = KUSTOMIZATION_FILES.map((name) => posix.join(folder, name)).find(
    (path) => context.typeOf(path) === 'file',
  );
  return file && parseYaml(context.readText(file) ?? '', file).find(Boolean);
}

/** `kustomize edit` refuses to overwrite a label or an annotation unless it is forced to. */
function addedPairs(
  source: ApplicationSource,
  folder: string,
  key: 'commonLabels' | 'commonAnnotations',
): Record<string, string> | undefined {
  const settings = field(source.settings, 'kustomize');
  const pairs = entriesAt(settings, key);
  if (pairs.length === 0) return undefined;
  const isLabels = key === 'commonLabels';
  const force = isLabels ? 'forceCommonLabels' : 'forceCommonAnnotations';
  const isApart = isLabels && field(settings, 'labelWithoutSelector') === true;
  if (isLabels && !isApart && field(settings, 'labelIncludeTemplates') === true) {
    throw new Refusal({
      path: [...source.at, 'kustomize', 'labelIncludeTemplates'],
      message: 'kustomize refuses labelIncludeTemplates without labelWithoutSelector',
      fix: 'Set both, or neither.',
    });
  }
  const own = field(ownKustomization(source, folder), key);
  const taken = pairs.find(([name]) => field(own, name) !== undefined);
  if (taken && !isApart && field(settings, force) !== true) {
    throw new Refusal({
      path: [...source.at, 'kustomize', key, taken[0]],
      message: `the kustomization in ${folder} has ${taken[0]} among its ${key} already`,
      fix: `Remove one of the two, or set ${force}.`,
    });
  }
  const isExpanded = isLabels || field(settings, 'commonAnnotationsEnvsubst') === true;
  return Object.fromEntries(
    pairs.map(([name, value]) => [
      name,
      isExpanded ? withEnvironment(String(value), source) : String(value),
    ]),
  );
}

function readEdits(source: ApplicationSource, folder: string): KustomizationEdits {
  const settings = field(source.settings, 'kustomize');
  const images = listAt(settings, 'images').map((image) => withEnvironment(String(image), source));
  const ownImages = images.some((image) => image.includes('*'))
    ? listAt(ownKustomization(source, folder), 'images')
    : [];
  const labels = addedPairs(source, folder, 'commonLabels');
  const isApart = field(settings, 'labelWithoutSelector') === true;
  const includeTemplates = field(settings, 'labelIncludeTemplates') === true;
  const edits: KustomizationEdits = {
    namespace: textAt(settings, 'namespace'),
    namePrefix: textAt(settings, 'namePrefix'),
    nameSuffix: textAt(settings, 'nameSuffix'),
    images: images.map((image) => parseImage(image, ownImages)),
    replicas: listAt(settings, 'replicas').map((one) => ({
      name: textAt(one, 'name') ?? '',
      count: Number(field(one, 'count')),
    })),
    ...(isApart
      ? { labels: labels && [{ pairs: labels, includeTemplates }] }
      : { commonLabels: labels }),
    commonAnnotations: addedPairs(source, folder, 'commonAnnotations'),
    patches: listAt(settings, 'patches'),
    components: listAt(settings, 'components')
      .map(String)
      .filter(
        (path) =>
          field(settings, 'ignoreMissingComponents') !== true ||
          source.context.typeOf(posix.join(folder, path)) !== 'missing',
      ),
  };
  return Object.fromEntries(
    entriesAt(edits).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)),
  );
}

export function kustomizeSource(source: ApplicationSource, folder: string): KustomizeSource {
  const { application, settings, at, context } = source;
  const edits = readEdits(source, folder);
  return {
    kind: 'kustomize',
    path: folder,
    ...(Object.keys(edits).length > 0 && { edits, editsAt: [...at, 'kustomize'] }),
    options: context.argoBuildOptions,
    // Helm takes the namespace of the repository server that it runs in.
    helmNamespace: application.metadata?.namespace ?? 'argocd',
    kubeVersion: textAt(settings, 'kustomize', 'kubeVersion'),
    apiVersions: listAt(settings, 'kustomize', 'apiVersions').map(String),
  };
}
