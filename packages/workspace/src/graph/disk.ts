import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES, rootRelative } from '@ws-shared/layout';

export interface Located {
  path: string;
  link?: string;
  type: 'file' | 'folder' | 'missing';
}

/** Most paths are one, and need no normalising, which shows in a large repository. */
const PLAIN_NAME = /^\w[\w.-]*$/;

export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Answers questions about paths from one listing of each folder. */
export class Disk {
  readonly root: string;
  private readonly listings = new Map<string, Map<string, Dirent> | undefined>();
  private readonly absolutes = new Map<string, string>();
  private readonly realFolders = new Map<string, string | undefined>();

  /** `mounts` gives the real place of folders outside the root, by their root-relative paths. */
  constructor(
    root: string,
    private readonly mounts: ReadonlyMap<string, string> = new Map(),
  ) {
    this.root = realPath(root) ?? resolve(root);
  }

  /** Where `target`, written in a file of `folder`, leads. */
  locate(folder: string, target: string): Located {
    const isName = PLAIN_NAME.test(target) && sep === '/';
    const start = this.absolute(folder);
    const written = isName && start !== '/' ? `${start}/${target}` : resolve(start, target);
    const parent = dirname(written);
    if (!this.realFolders.has(parent)) this.realFolders.set(parent, realPath(parent));
    const entry = this.list(parent)?.get(basename(written));
    const isPlain = entry?.isSymbolicLink() === false && this.realFolders.get(parent) === parent;
    const isMissing = entry === undefined && this.lacks(parent, basename(written));
    const real = isPlain ? written : isMissing ? undefined : realPath(written);
    if (real === undefined) return { path: this.relative(written), type: 'missing' };
    const isFolder = isPlain ? entry.isDirectory() : this.list(real) !== undefined;
    return {
      path: this.relative(real),
      type: isFolder ? 'folder' : 'file',
      ...(real !== written && { link: this.relative(written) }),
    };
  }

  /** The same folders, with nothing remembered. */
  reread(): Disk {
    return new Disk(this.root, this.mounts);
  }

  /** What a root-relative path leads to. */
  at(path: string): Located {
    return this.locate('.', this.absolute(path));
  }

  namesIn(folder: string): string[] {
    return [...(this.list(this.absolute(folder))?.keys() ?? [])].sort();
  }

  /** kustomize wants exactly one. */
  kustomizationNames(folder: string): string[] {
    const listing = this.list(this.absolute(folder));
    return KUSTOMIZATION_FILES.filter((name) => listing?.get(name)?.isDirectory() === false);
  }

  /** Everything below a folder but folders, through links as Helm goes. */
  filesUnder(folder: string, above: readonly string[] = []): Located[] {
    if (above.includes(folder)) return [];
    return this.namesIn(folder).flatMap((name) => {
      if (name === '.git') return [];
      const found = this.locate(folder, name);
      if (found.type !== 'folder') return [found];
      const files = this.filesUnder(found.path, [...above, folder]);
      return found.link === undefined ? files : [found, ...files];
    });
  }

  absolute(path: string): string {
    const absolute = this.absolutes.get(path) ?? this.resolve(path);
    this.absolutes.set(path, absolute);
    return absolute;
  }

  /** Tells from the listing, since asking the disk is slow. The disk may ignore case. */
  private lacks(folder: string, name: string): boolean {
    const listing = this.list(folder);
    if (listing === undefined || listing.size > 50 || !/^\.?\w[\w.-]*$/.test(name)) return false;
    const lower = name.toLowerCase();
    return ![...listing.keys()].some((other) => other.toLowerCase() === lower);
  }

  private resolve(path: string): string {
    for (const [folder, place] of this.mounts) {
      if (isWithin(path, folder)) return place + path.slice(folder.length);
    }
    return resolve(this.root, path);
  }

  private relative(path: string): string {
    for (const [folder, place] of this.mounts) {
      if (isWithin(path, place)) return folder + path.slice(place.length);
    }
    const isInside = sep === '/' && path.startsWith(`${this.root}/`);
    return isInside ? path.slice(this.root.length + 1) : rootRelative(this.root, path);
  }

  private list(folder: string): Map<string, Dirent> | undefined {
    if (!this.listings.has(folder)) {
      try {
        const entries = readdirSync(folder, { withFileTypes: true });
        this.listings.set(folder, new Map(entries.map((entry) => [entry.name, entry])));
      } catch {
        this.listings.set(folder, undefined);
      }
    }
    return this.listings.get(folder);
  }
}
