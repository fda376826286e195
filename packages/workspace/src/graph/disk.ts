import { basename, dirname, resolve, sep } from 'node:path';
import { cached } from '@ws-shared/collections';
import { isWithin, KUSTOMIZATION_FILES, rootRelative } from '@ws-shared/layout';
import { decodeText } from '@ws-shared/manifests/plain';
import { readText } from '@ws-shared/system';
import { realPath, type FileState } from '../cache/files.js';
import { Observer, type Listing } from '../cache/observer.js';

export interface Located {
  path: string;
  link?: string;
  type: 'file' | 'folder' | 'missing';
}

/** Most paths are so, and need no normalising, which shows in a large repository. */
const PLAIN_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;

/** Answers questions about paths from one listing of each folder. */
export class Disk {
  readonly root: string;
  private readonly absolutes = new Map<string, string>();

  /** `mounts` gives the real place of folders outside the root, by their root-relative paths. */
  constructor(
    root: string,
    private readonly mounts: ReadonlyMap<string, string> = new Map(),
    readonly observer = new Observer(),
  ) {
    this.root = realPath(root) ?? resolve(root);
  }

  /** Where `target`, written in a file of `folder`, leads. */
  locate(folder: string, target: string): Located {
    const isName = PLAIN_PATH.test(target) && sep === '/';
    const start = this.absolute(folder);
    const written = isName && start !== '/' ? `${start}/${target}` : resolve(start, target);
    const parent = dirname(written);
    const entry = this.list(parent)?.get(basename(written));
    const isPlain = entry?.isSymbolicLink() === false && this.observer.realPath(parent) === parent;
    const isMissing = entry === undefined && this.lacks(parent, basename(written));
    const real = isPlain ? written : isMissing ? undefined : this.observer.realPath(written);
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

  file(path: string): FileState {
    return this.observer.file(this.absolute(path));
  }

  /** A file's text as it was when this run first read it. A pipe or a device counts as empty. */
  readText(file: string): string {
    const { type, bytes } = this.file(file);
    if (bytes !== undefined) return decodeText(bytes, file);
    if (type === 'special') return '';
    // This throws the reason why there are no bytes, unless the file has changed since.
    const text = readText(this.absolute(file), file);
    this.observer.isRepeatable = false;
    return text;
  }

  isDanglingLink(path: string): boolean {
    const written = this.absolute(path);
    const isLink = this.list(dirname(written))?.get(basename(written))?.isSymbolicLink();
    return isLink === true && this.at(path).type === 'missing';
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
    return this.absolutes.get(path) ?? cached(this.absolutes, path, () => this.resolve(path));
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
    return PLAIN_PATH.test(path) && sep === '/' && this.root !== '/'
      ? `${this.root}/${path}`
      : resolve(this.root, path);
  }

  private relative(path: string): string {
    for (const [folder, place] of this.mounts) {
      if (isWithin(path, place)) return folder + path.slice(place.length);
    }
    const isInside = sep === '/' && path.startsWith(`${this.root}/`);
    return isInside ? path.slice(this.root.length + 1) : rootRelative(this.root, path);
  }

  private list(folder: string): Listing | undefined {
    return this.observer.listing(folder);
  }
}
