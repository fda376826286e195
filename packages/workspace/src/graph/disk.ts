import { posix } from 'node:path';
import { cached, memoized } from '@ws-shared/collections';
import { isWithin, KUSTOMIZATION_FILES, rootRelative } from '@ws-shared/layout';
import { decodeText, parseYaml, refuseIfTooLarge, type Dialect } from '@ws-shared/manifests';
import { UsageError } from '@ws-shared/problems';
import { Engine } from '../engine/engine.js';
import type { Observer } from '../engine/observer.js';
import { once, onceFor, type Answers } from '../engine/reads.js';
import { digest, NO_FILE, type Content } from '../files/content.js';
import { isInBounds } from './bounds.js';
import type { Inputs } from './model.js';

export interface Located {
  path: string;
  link?: string;
  type: 'file' | 'folder' | 'missing';
  /** It leads where no run may read, and counts as missing. `path` is then as it was written. */
  isOutside?: true;
}

const TIDY_PATH = /^(?:\.\/)?\.?\w[\w.-]*(?:\/\.?\w[\w.-]*)*$/;

const READ_FAILURES = {
  missing: 'does not exist',
  folder: 'is a folder, not a file',
  unreadable: 'may not be read',
  outside: "leads out of the repository's files",
};

/** Both sides of a comparison, and the runs of a watch, parse a file that they share only once. */
const parsed = memoized<Content, Map<Dialect | undefined, unknown[]>>(() => new Map());

/** A repository's files as its kustomizations and deployers name them: by paths from its root. */
export class Disk {
  readonly root: string;
  private readonly reals = new Map<string, string>();
  private readonly inside = new Set<string>();
  private readonly below: Answers<string, Located[]> = new Map();

  /**
   * `mounts` gives the real place of each mapped checkout, by the path that the settings give it.
   * Outside the repository, only the `places` can be read.
   */
  constructor(
    readonly observer: Observer,
    private readonly mounts: ReadonlyMap<string, string> = new Map(),
    private readonly places: readonly string[] = [],
  ) {
    this.root = observer.source.root;
  }

  /** The files in a folder, for a command that builds nothing, or else the files that are given. */
  static at(place: string | Disk): Disk {
    if (place instanceof Disk) return place;
    return new Disk(Engine.open(place, { cache: false }).observer);
  }

  /** Where `target`, written in a file of `folder`, leads. */
  locate(folder: string, target: string): Located {
    return this.at(posix.isAbsolute(target) ? target : `${this.real(folder)}/${target}`);
  }

  /** What a path from the root leads to. */
  at(path: string): Located {
    const written = this.real(path);
    if (this.isOutside(written))
      return { path: this.named(written), type: 'missing', isOutside: true };
    const found = this.observer.follow(written);
    if (found === undefined) return { path: this.named(written), type: 'missing' };
    const located = { path: this.named(found.path), type: found.type };
    return found.path === written ? located : { ...located, link: this.named(written) };
  }

  file(path: string): Content {
    const real = this.real(path);
    return this.isOutside(real) ? NO_FILE : this.observer.content(real);
  }

  /** A file's text to parse. A pipe or a device counts as empty. */
  readText(file: string): string {
    const { bytes, obstacle = 'special' } = this.file(file);
    if (bytes !== undefined) return decodeText(bytes, file);
    if (obstacle === 'too-large') refuseIfTooLarge(Infinity, file);
    if (obstacle === 'special' || obstacle === 'too-large') return '';
    const failure = this.isOutside(this.real(file)) ? 'outside' : obstacle;
    throw new UsageError({ file, message: READ_FAILURES[failure], fix: 'Check the path.' });
  }

  /** Every document of a file. They are shared, so nobody may change them. */
  documents(file: string, dialect?: 'last-key-wins'): unknown[] {
    const known = parsed(this.file(file));
    const parse = (how?: Dialect): unknown[] =>
      cached(known, how, () => parseYaml(this.readText(file), file, how));
    try {
      return parse();
    } catch (error) {
      if (dialect === undefined) throw error;
      return parse(dialect);
    }
  }

  /** A file's text to search. It is empty if the file cannot be read. */
  text(path: string): string {
    return this.file(path).text;
  }

  /** Whether a file's text matches. The pattern may not have the `g` flag. */
  matches(path: string, pattern: RegExp): boolean {
    return this.matcher(pattern)(path);
  }

  /** `matches` for one pattern and many files. */
  matcher(pattern: RegExp): (path: string) => boolean {
    const name = `${pattern}`;
    return (path) => {
      const real = this.real(path);
      return !this.isOutside(real) && this.observer.matches(real, pattern, name);
    };
  }

  isDanglingLink(path: string): boolean {
    const isListed = (): boolean =>
      this.namesIn(posix.dirname(path)).includes(posix.basename(path));
    return this.at(path).type === 'missing' && isListed();
  }

  namesIn(folder: string): readonly string[] {
    const real = this.real(folder);
    return this.isOutside(real) ? [] : this.observer.names(real);
  }

  /** kustomize wants exactly one. */
  kustomizationNames(folder: string): string[] {
    const names = this.namesIn(folder);
    return KUSTOMIZATION_FILES.filter(
      (name) => names.includes(name) && this.locate(folder, name).type !== 'folder',
    );
  }

  /** Everything below a folder but folders, through links as Helm goes. */
  filesUnder(folder: string): Located[] {
    return once(this.below, folder, () => this.walk(folder, []));
  }

  /** Every file of a build's inputs, those in charts included. */
  readonly paths = onceFor(({ files, folders }: Inputs): string[] => [
    ...files.map(({ path }) => path),
    ...folders.flatMap(({ path }) => this.filesUnder(path).map((one) => one.link ?? one.path)),
  ]);

  /** It changes with the name or the content of any input. */
  readonly digest = onceFor((inputs: Inputs): string => {
    const contents = this.paths(inputs).map((path) => `${path}\0${this.file(path).digest}`);
    const links = inputs.links.map(({ link, path }) => [link, path]);
    return digest(contents.join('\0') + JSON.stringify(links));
  });

  mentions(inputs: Inputs, pattern: RegExp): boolean {
    return this.paths(inputs).some(this.matcher(pattern));
  }

  /** Where a path is on disk, if its source is. */
  absolute(path: string): string {
    const real = this.real(path);
    return real.startsWith('.') ? posix.join(this.root, real) : `${this.root}/${real}`;
  }

  /** A path as the source knows it: normalised, and outside the root for a mapped checkout. */
  real(path: string): string {
    return this.reals.get(path) ?? cached(this.reals, path, () => this.normalised(path));
  }

  private normalised(path: string): string {
    // Most paths need no normalising, which shows in a large repository.
    if (TIDY_PATH.test(path) && this.mounts.size === 0)
      return path.startsWith('./') ? path.slice(2) : path;
    const tidy = rootRelative(this.root, posix.resolve(this.root, path));
    for (const [folder, place] of this.mounts) {
      if (isWithin(tidy, folder)) return place + tidy.slice(folder.length);
    }
    return tidy;
  }

  private isOutside(real: string): boolean {
    if (this.inside.has(real)) return false;
    const { observer, root, places } = this;
    if (!isInBounds(real, root, places)) return true;
    const found = observer.destination(real)?.path ?? real;
    if (found === real || isInBounds(found, root, places)) {
      this.inside.add(real);
      return false;
    }
    // The link may come to lead elsewhere, and nothing else is read of it.
    observer.follow(real);
    return true;
  }

  private named(real: string): string {
    if (this.mounts.size === 0) return real;
    for (const [folder, place] of this.mounts) {
      if (isWithin(real, place)) return folder + real.slice(place.length);
    }
    return real;
  }

  private walk(folder: string, above: readonly string[]): Located[] {
    if (above.includes(folder)) return [];
    return this.namesIn(folder).flatMap((name) => {
      if (name === '.git') return [];
      const found = this.locate(folder, name);
      if (found.type !== 'folder') return [found];
      const files = this.walk(found.path, [...above, folder]);
      return found.link === undefined ? files : [found, ...files];
    });
  }
}
