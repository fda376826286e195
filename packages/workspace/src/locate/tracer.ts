import { posix } from 'node:path';
import { INGRESS_CHART } from '@ws-shared/layout';
import { entriesAt, textAt, type Resource } from '@ws-shared/manifests';
import { once, type Answers } from '../engine/reads.js';
import { helmReleases } from '../graph/releases.js';
import type { KustomizationEdits } from '../unit.js';
import { ingressChartOrigins, mergeLayers, releaseValues, standIn } from './charts.js';
import { applyConfigMapGenerator } from './edits/config-maps.js';
import { applyEdits, applyKustomization } from './edits/index.js';
import { referencedPath, type SourceFiles } from './files.js';
import type { Origin } from './origin.js';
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
  private readonly traced: Answers<string, Origin[]> = new Map();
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

  /** Where each object of a manifest file or a kustomization's folder is written. */
  originsOf(path: string): Origin[] {
    return once(this.traced, path, () => {
      if (!this.files.has(path)) return this.through(path, []);
      // Most of a repository's bytes are CRDs and workloads, which need no parsing here.
      if (!this.files.matches(path, this.mention)) return [];
      const resources = this.files.documents(path).flatMap(unwrapLists);
      return this.wanted(resources.map((resource) => ({ ...resource, formerIds: [] })));
    });
  }

  /** The origins in a folder whose kustomization a deployer edits, or makes, before the build. */
  originsAfter(folder: string, edits: Traced & { value: KustomizationEdits }): Origin[] {
    const { resources = [], components = [], namePrefix, nameSuffix } = edits.value;
    const listed = resources.flatMap((path) => this.originsOf(posix.join(folder, path)));
    const replaced = [namePrefix && 'namePrefix', nameSuffix && 'nameSuffix'];
    const origins = components.reduce(
      (given, path) => this.through(posix.join(folder, path), given),
      this.through(folder, listed, replaced),
    );
    return applyEdits(origins, edits, this.files);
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
        const isLocal = files.has(path) || files.kustomization(path) !== undefined;
        return isLocal ? this.originsOf(path) : this.opaque(reference);
      }),
      ...helmReleases(kustomization.value).flatMap((release) => {
        const entry = child(kustomization, ...release.field);
        const values = mergeLayers(entry, releaseValues(release, kustomization, files));
        const isOurs = release.name === INGRESS_CHART;
        return [
          ...(isOurs ? this.wanted(ingressChartOrigins(values, release.namespace)) : []),
          ...this.opaque(values),
        ];
      }),
      ...items(kustomization, 'generators').flatMap((generator) => this.opaque(generator)),
    ];
  }

  /** A component works on what the kustomization that lists it has gathered so far. */
  private through(folder: string, given: Origin[], without: readonly unknown[] = []): Origin[] {
    const kustomization = this.files.kustomization(folder);
    if (kustomization === undefined || this.entered.has(folder)) return given;
    this.entered.add(folder);
    let origins = [...given, ...this.gathered(kustomization)];
    origins = items(kustomization, 'configMapGenerator').reduce(applyConfigMapGenerator, origins);
    for (const component of items(kustomization, 'components')) {
      origins = this.through(referencedPath(component), origins);
    }
    this.entered.delete(folder);
    const kept = entriesAt(kustomization.value).filter(([key]) => !without.includes(key));
    return applyKustomization(
      origins,
      { ...kustomization, value: Object.fromEntries(kept) },
      this.files,
    );
  }
}
