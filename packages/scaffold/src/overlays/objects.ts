import { renderValues } from '@ws-shared/core';
import { isWithin } from '@ws-shared/layout';
import { isResource, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { Draft } from '../files/index.js';
import { pathsIn, readKustomization, type Kustomization } from './kustomization.js';
import { readReleases } from './releases.js';

interface Found {
  object: Resource;
  file: string;
  namespace?: string;
}

/** What the kustomization's releases of the ingress chart make, as far as their values can be read. */
function releasedBy(draft: Draft, kustomization: Kustomization): Resource[] {
  try {
    return readReleases(draft, kustomization).flatMap(
      (release) => renderValues(release.values, release).resources,
    );
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/**
 * An object that is written out in the overlay or its local bases, with the namespace that they
 * give it. Nothing is built, so patches and charts are not seen, but for the ingress chart in the
 * folders that `readsReleases` allows.
 */
export function findObject(
  draft: Draft,
  overlay: string,
  kind: string,
  builtName: string,
  readsReleases: (folder: string) => boolean = () => false,
): Found | undefined {
  const seen = new Set<string>();

  function search(folder: string, name: string): Found | undefined {
    if (seen.has(folder)) return undefined;
    seen.add(folder);
    const kustomization = readKustomization(draft, folder);
    if (kustomization === undefined) return undefined;
    const { content } = kustomization;
    const [prefix, suffix] = [
      textAt(content, 'namePrefix') ?? '',
      textAt(content, 'nameSuffix') ?? '',
    ];
    if (!name.startsWith(prefix) || !name.endsWith(suffix)) return undefined;
    const written = name.slice(prefix.length, name.length - suffix.length);
    const among = (objects: unknown[], file: string): Found | undefined => {
      const object = objects
        .filter(isResource)
        .find((candidate) => candidate.kind === kind && candidate.metadata?.name === written);
      return object && { object, file, namespace: textAt(object, 'metadata', 'namespace') };
    };

    let found = readsReleases(folder)
      ? among(releasedBy(draft, kustomization), kustomization.file)
      : undefined;
    for (const path of pathsIn(kustomization, 'resources', 'bases')) {
      if (found || isWithin(path, '..')) continue;
      const text = draft.read(path);
      found =
        among(text?.includes(written) ? parseYaml(text, path) : [], path) ?? search(path, written);
    }
    return found && { ...found, namespace: textAt(content, 'namespace') ?? found.namespace };
  }

  return search(overlay, builtName);
}
