// The engine's leaves. A run learns of the outside only through its observer, which notes each look
// and can take the looks of an earlier run again.
import { posix, resolve } from 'node:path';
import { cached } from '@ws-shared/collections';
import { rootRelative } from '@ws-shared/layout';
import { A_FOLDER, digest, digestOf, NO_FILE, UNREADABLE, type Content } from '../files/content.js';
import type { FileSource } from '../files/source.js';
import { PROBES, type Probe, type ProbeContext, type ProbeResult } from './probes.js';
import { looksBehind, noteLook, type Looks, type Reads } from './reads.js';

/** Where a path leads, with links resolved. */
export interface Destination {
  path: string;
  type: 'file' | 'folder';
}

/** The system's own limit, past which a link counts as leading back to itself. */
const MAX_LINKS = 40;
/** Any other path that does not exist may be an address with a password, or an inline patch. */
const HARMLESS_PATH = /^[\w./-]*$/;
const ABOVE_ROOT = /^\.\.?(?:\/\.\.)*$/;

interface Probed {
  result: Promise<unknown>;
  /** The digest of the result, or why there is none. It is missing until the probe has ended. */
  answer?: string;
}

const isProbe = (question: string): question is Probe => question in PROBES;
const isSearch = (question: string): boolean => question.startsWith('/');

/** Every path starts at the root and is normalised. */
export class Observer {
  private readonly destinations = new Map<string, Destination | undefined>();
  private readonly listings = new Map<string, string[]>();
  private readonly probed = new Map<string, Probed>();
  private readonly answerers = new Map<string, (argument: string) => string>();
  private cloned: ReadonlySet<string> = new Set();

  /** Observers of one run share `probedInRun`, since only the list of files depends on the source. */
  constructor(
    private readonly context: ProbeContext,
    readonly probedInRun = new Map<string, Probed>(),
  ) {}

  get source(): FileSource {
    return this.context.source;
  }

  follow(path: string): Destination | undefined {
    this.notePath('follow', path);
    return this.destination(path);
  }

  content(path: string): Content {
    this.notePath('content', path);
    return this.contentAt(path);
  }

  /** The sorted names in a folder. */
  names(folder: string): readonly string[] {
    this.notePath('names', folder);
    return this.namesAt(folder);
  }

  /** Only this answer is noted, so other edits of the file change no result. */
  matches(path: string, pattern: RegExp, name = `${pattern}`): boolean {
    this.notePath(name, path);
    return this.contentAt(path).matches(pattern, name);
  }

  async ask<Name extends Probe>(probe: Name, argument = ''): Promise<ProbeResult<Name>> {
    this.note(probe, argument);
    return (await this.probe(probe, argument).result) as ProbeResult<Name>;
  }

  /** Starts a probe that is likely to be asked. That counts as no look. */
  prepare(probe: Probe): void {
    this.probe(probe, '');
  }

  /** Whether a clone would have the path. The probe `files` must have been asked. */
  isCloned(path: string): boolean {
    this.note('cloned', path);
    return this.cloned.has(path);
  }

  note(question: string, argument: string): void {
    noteLook(this, question, argument);
  }

  /** The looks that a result can be kept under. A search of a file that was read whole adds nothing. */
  looksOf(reads: Reads): Looks | undefined {
    const asked = looksBehind(reads, this);
    if (asked === undefined) return undefined;
    if (asked.has('files')) asked.delete('cloned');
    const read = asked.get('content') ?? new Set();
    return [...asked.keys()].sort().flatMap((question): Looks => {
      const all = [...(asked.get(question) ?? [])];
      const own = isSearch(question) ? all.filter((path) => !read.has(path)) : all;
      return own.length > 0 ? [[question, ...own.sort()]] : [];
    });
  }

  /** A digest of what the looks show now. They are not noted, since the run may have no use for them. */
  async fingerprint(looks: Looks): Promise<string> {
    const running: Promise<unknown>[] = [];
    for (const look of looks) {
      const question = look[0];
      const probes = isProbe(question)
        ? look.slice(1).map((argument) => this.probe(question, argument))
        : question === 'cloned'
          ? [this.probe('files', '')]
          : [];
      for (const { result, answer } of probes) if (answer === undefined) running.push(result);
    }
    if (running.length > 0) {
      // The files are read while git works.
      this.answers(looks);
      await Promise.allSettled(running);
    }
    return digest(digestOf(looks) + this.answers(looks));
  }

  private answers(looks: Looks): string {
    let answers = '';
    for (const look of looks) {
      const answerer = cached(this.answerers, look[0], () => this.answerer(look[0]));
      for (let at = 1; at < look.length; at++) answers += `${answerer(look[at] as string)}\0`;
    }
    return answers;
  }

  private answerer(question: string): (path: string) => string {
    if (question === 'content') return (path) => this.contentAt(path).digest;
    if (isProbe(question)) return (argument) => this.probe(question, argument).answer ?? '';
    if (question === 'cloned') return (path) => `${+this.cloned.has(path)}`;
    if (question === 'names') return (path) => this.namesAt(path).join('/');
    if (question === 'follow') {
      return (path) => {
        const found = this.destination(path);
        return found ? found.type + (found.path === path ? '' : found.path) : '';
      };
    }
    const end = question.lastIndexOf('/');
    const pattern = new RegExp(question.slice(1, end), question.slice(end + 1));
    return (path) => `${+this.contentAt(path).matches(pattern, question)}`;
  }

  /** The nearest folder's listing shows the absence of a path that may not be stored. */
  private notePath(question: string, path: string): void {
    if (this.destination(path) || HARMLESS_PATH.test(path)) return this.note(question, path);
    let step = path;
    while (!this.destination(posix.dirname(step))) step = posix.dirname(step);
    const [folder, name] = [posix.dirname(step), posix.basename(step)];
    this.note('names', folder);
    // A dangling link may come to lead somewhere while the listing stays as it is.
    if (this.namesAt(folder).includes(name)) this.note('follow', step);
  }

  private contentAt(path: string): Content {
    const found = this.destination(path);
    if (found?.type !== 'folder') return found ? this.source.read(found.path) : NO_FILE;
    return this.source.list(found.path) ? A_FOLDER : UNREADABLE;
  }

  private namesAt(folder: string): readonly string[] {
    return cached(this.listings, folder, () => {
      const found = this.destination(folder);
      const listing = found?.type === 'folder' ? this.source.list(found.path) : undefined;
      return [...(listing?.keys() ?? [])].sort();
    });
  }

  /** `follow` without a note, for a caller that goes on to read the path. */
  destination(path: string, links = 0): Destination | undefined {
    const known = this.destinations.get(path);
    if (known !== undefined || this.destinations.has(path)) return known;
    const found = ABOVE_ROOT.test(path)
      ? { path, type: 'folder' as const }
      : this.step(path, links);
    this.destinations.set(path, found);
    return found;
  }

  private step(path: string, links: number): Destination | undefined {
    const { source } = this;
    const slash = path.lastIndexOf('/');
    const parent = this.destination(slash < 0 ? '.' : path.slice(0, slash), links);
    const name = path.slice(slash + 1);
    const type = parent?.type === 'folder' ? source.list(parent.path)?.get(name) : undefined;
    if (parent === undefined || type === undefined) return undefined;
    const written = parent.path === '.' ? name : `${parent.path}/${name}`;
    if (type !== 'link' && !written.startsWith('..')) return { path: written, type };
    // A path that leaves the root may come back into it.
    const tidy = (...steps: string[]): string =>
      rootRelative(source.root, resolve(source.root, ...steps));
    if (type !== 'link') return { path: tidy(written), type };
    if (links >= MAX_LINKS) return undefined;
    // The system takes a target one name at a time, so `..` after a link starts where that leads.
    const target = source.target(written);
    let found = posix.isAbsolute(target) ? this.destination(tidy('/')) : parent;
    for (const next of target.split('/').filter(Boolean)) {
      if (found?.type !== 'folder') return undefined;
      found = this.destination(tidy(found.path, next), links + 1);
    }
    return found;
  }

  private probe(probe: Probe, argument: string): Probed {
    const known = probe === 'files' ? this.probed : this.probedInRun;
    return cached(known, `${probe} ${argument}`, () => {
      const take = async (): Promise<unknown> => {
        const result: unknown = await PROBES[probe](this.context, argument);
        if (probe === 'files') this.cloned = new Set(result as string[]);
        return result;
      };
      const probed: Probed = { result: take() };
      void probed.result.then(
        (result) => (probed.answer = digest(JSON.stringify([result]))),
        (error: unknown) => (probed.answer = String(error)),
      );
      return probed;
    });
  }
}
