import { createHash } from 'node:crypto';
import { isResource, parseYaml, type Resource } from '@ws-shared/manifests';
import type { FileChange } from '../../files/index.js';
import type { Includes } from '../find/includes.js';
import type { Reason } from '../model.js';
import { buildDifference } from './compare.js';

const BY_HAND = 'Migrate it by hand, and check the result with "ws-shared diff".';

export type Build = { text: string } | { failure: string; fix?: string };

/** Builds overlays as they would be after the changes, without touching the repository. */
export type Builder = (
  folders: readonly string[],
  changes: readonly FileChange[],
) => Promise<Map<string, Build>>;

function resourcesOf(text: string, folder: string): Resource[] {
  return parseYaml(text, folder).filter(isResource);
}

/** Holds changes to the rule that every overlay builds to what it built to before. */
export class Verifier {
  private readonly originals = new Map<string, Resource[] | string>();
  private readonly verdicts = new Map<string, Reason | undefined>();

  constructor(
    private readonly includes: Includes,
    private readonly build: Builder,
    private readonly isOverlay: (folder: string) => boolean,
  ) {}

  /** The overlays whose builds include any of these kustomizations. */
  overlaysAbove(folders: readonly string[]): string[] {
    return this.includes.above(folders).filter(this.isOverlay).sort();
  }

  async buildOriginals(overlays: readonly string[]): Promise<void> {
    const missing = overlays.filter((folder) => !this.originals.has(folder));
    if (missing.length === 0) return;
    for (const [folder, build] of await this.build(missing, [])) {
      this.originals.set(folder, 'text' in build ? resourcesOf(build.text, folder) : build.failure);
    }
  }

  original(folder: string): Resource[] {
    const original = this.originals.get(folder);
    return Array.isArray(original) ? original : [];
  }

  whyUnverifiable(overlay: string): Reason | undefined {
    const original = this.originals.get(overlay);
    return typeof original === 'string'
      ? {
          message: `${overlay} does not build as it is: ${original}`,
          fix: `Mend that first; "ws-shared validate ${overlay}" says where.`,
        }
      : undefined;
  }

  /** The overlays that read a changed file, each with a fingerprint of what it would read. */
  affectedBy(changes: readonly FileChange[]): Map<string, string> {
    const hashes = new Map<string, ReturnType<typeof createHash>>();
    for (const { path, after } of changes) {
      for (const overlay of this.overlaysAbove(this.readers(path))) {
        const hash = hashes.get(overlay) ?? createHash('sha256').update(overlay);
        hashes.set(overlay, hash.update(`\0${path}\0`).update(after ?? '\0'));
      }
    }
    return new Map([...hashes].map(([overlay, hash]) => [overlay, hash.digest('hex')]));
  }

  /** Why the changes may not be made, if any overlay would notice them. */
  async objectionTo(changes: readonly FileChange[]): Promise<Reason | undefined> {
    const affected = this.affectedBy(changes);
    await this.buildOriginals([...affected.keys()]);
    const unknown = [...affected].filter(([, key]) => !this.verdicts.has(key));
    const builds = await this.build(
      unknown.map(([overlay]) => overlay),
      changes,
    );
    for (const [overlay, key] of unknown) {
      this.verdicts.set(
        key,
        this.whyUnverifiable(overlay) ?? this.judge(overlay, builds.get(overlay)),
      );
    }
    return [...affected.values()].map((key) => this.verdicts.get(key)).find(Boolean);
  }

  /** A new file is not in the graph yet: the nearest kustomization above it is what reads it. */
  private readers(path: string): string[] {
    const known = this.includes.readers(path);
    if (known.length > 0) return known;
    const steps = path.split('/');
    const folders = steps.map((_, depth) => steps.slice(0, depth).join('/') || '.');
    return folders.filter((folder) => this.includes.node(folder)).slice(-1);
  }

  private judge(
    overlay: string,
    build: Build = { failure: 'it was not built' },
  ): Reason | undefined {
    if ('failure' in build)
      return { message: `${overlay} would not build: ${build.failure}`, fix: build.fix ?? BY_HAND };
    const difference = buildDifference(this.original(overlay), resourcesOf(build.text, overlay));
    return difference === undefined
      ? undefined
      : { message: `in ${overlay}, ${difference}`, fix: BY_HAND };
  }
}
