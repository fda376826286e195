import { INGRESS_CHART } from '@ws-shared/layout';
import { textAt, type Resource } from '@ws-shared/manifests';
import { chartOrigins } from './charts/ingress-chart.js';
import { releasesOf } from './charts/releases.js';
import { applyConfigMapGenerator } from './edits/config-maps.js';
import { applyEdits } from './edits/index.js';
import { cached } from '@ws-shared/collections';
import { referencedPath, type SourceFiles } from './files.js';
import type { Origin } from './origin.js';
import { standIn } from './stand-ins.js';
import { child, isSet, items, pinnedTo, withField, type Traced } from './traced.js';

function unwrapLists(document: Traced): Traced[] {
  if (Array.isArray(document.value)) return items(document).flatMap(unwrapLists);
  const kind = textAt(document.value, 'kind');
  if (!kind?.endsWith('List')) return [document];
  // The items of, for example, an IngressList need not repeat their kind.
  const typed = pinnedTo(child(document, 'kind'), kind.slice(0, -'List'.length));
  return items(document, 'items')
    .map((item) => (isSet(child(item, 'kind')) ? item : withField(item, ['kind'], typed)))
    .flatMap(unwrapLists);
}

/**
 * Follows the resources of one kind from their files through each kustomization. It only finds
 * places: what an overlay builds to is always kustomize's word.
 */
export class Tracer {
  private readonly traced = new Map<string, Origin[]>();
  private readonly entered = new Set<string>();
  private readonly kinds: string[];
  private readonly mention: RegExp;

  /** With `missing`, each input that cannot be read is taken to have made that resource. */
  constructor(
    private readonly files: SourceFiles,
    kind: string,
    private readonly missing?: Resource,
  ) {
    // Replacements copy from ConfigMaps.
    this.kinds = [kind, 'ConfigMap'];
    this.mention = new RegExp(
      `kind["']?\\s*:\\s*["']?(?:${kind.replace(/\W/g, '.')}|ConfigMap)(?:List)?\\b`,
    );
  }

  /** Of a manifest file or a kustomization's folder. */
  originsOf(path: string): Origin[] {
    return cached(this.traced, path, () => {
      const text = this.files.text(path);
      if (text === undefined) return this.through(path, []);
      // Most of a repository's bytes are CRDs and workloads, which need no parsing here.
      if (!this.mention.test(text)) return [];
      const resources = this.files.documents(path).flatMap(unwrapLists);
      return this.wanted(resources.map((resource) => ({ ...resource, formerIds: [] })));
    });
  }

  private wanted(origins: Origin[]): Origin[] {
    return origins.filter(({ value }) => this.kinds.includes(textAt(value, 'kind') ?? ''));
  }

  private opaque(input: Traced): Origin[] {
    return this.missing ? [standIn(this.missing, input)] : [];
  }

  private gathered(kustomization: Traced): Origin[] {
    const { files } = this;
    const references = [...items(kustomization, 'resources'), ...items(kustomization, 'bases')];
    return [
      ...references.flatMap((reference) => {
        const path = referencedPath(reference);
        const isLocal = files.text(path) !== undefined || files.kustomization(path) !== undefined;
        return isLocal ? this.originsOf(path) : this.opaque(reference);
      }),
      ...releasesOf(kustomization, files).flatMap((release) => [
        ...(release.chart === INGRESS_CHART ? this.wanted(chartOrigins(release)) : []),
        ...this.opaque(release.values),
      ]),
      ...items(kustomization, 'generators').flatMap((generator) => this.opaque(generator)),
    ];
  }

  /** A component works on what the kustomization that lists it has gathered so far. */
  private through(folder: string, given: Origin[]): Origin[] {
    const kustomization = this.files.kustomization(folder);
    if (kustomization === undefined || this.entered.has(folder)) return given;
    this.entered.add(folder);
    let origins = [...given, ...this.gathered(kustomization)];
    origins = items(kustomization, 'configMapGenerator').reduce(applyConfigMapGenerator, origins);
    for (const component of items(kustomization, 'components')) {
      origins = this.through(referencedPath(component), origins);
    }
    this.entered.delete(folder);
    return applyEdits(origins, kustomization, this.files);
  }
}
