import { cached, memoized } from '@ws-shared/collections';
import type { Disk } from '../graph/disk.js';
import type { Inputs } from '../graph/graph.js';
import { Facts } from './facts.js';
import { digest, type Store } from './store.js';

/** From here on, searching a file costs more than looking up what an earlier run found. */
const LARGE_FILE_BYTES = 8192;

function chartFiles(disk: Disk, chart: string): string[] {
  return disk.filesUnder(chart).map(({ path, link }) => link ?? path);
}

/** What the repository's files hold. A file is read once, however many units use it. */
export class Contents {
  private readonly charts = new Map<string, string[]>();
  private readonly matchers = new Map<string, (path: string) => boolean>();
  private readonly facts: Facts;

  constructor(
    private readonly disk: Disk,
    store: Store,
  ) {
    this.facts = new Facts(store);
  }

  /** Every file of the inputs, those in charts included. */
  readonly paths = memoized(({ files, folders }: Inputs): string[] => [
    ...files.map(({ path }) => path),
    ...folders.flatMap(({ path }) => cached(this.charts, path, () => chartFiles(this.disk, path))),
  ]);

  readonly digest = memoized((inputs: Inputs): string => {
    const links = inputs.links.map(({ link, path }) => [link, path]);
    return digest(this.listDigests(this.paths(inputs)) + JSON.stringify(links));
  });

  digestOfFiles(paths: readonly string[]): string {
    return digest(this.listDigests(paths));
  }

  /**
   * What `work` makes of a file's content alone, which is worked out only if no run has saved it.
   * It must be plain data without a Secret's value. If it is undefined, nothing is kept.
   */
  fact<Value>(path: string, name: string, work: () => Value): Value {
    const file = this.disk.file(path);
    return file.bytes ? this.facts.remember(`${name} ${file.digest}`, work) : work();
  }

  saveFacts(): void {
    this.facts.save();
  }

  /** Whether nothing was touched since it was read, so that a build in between belongs to it. */
  isUntouched(inputs: Inputs): boolean {
    const { disk } = this;
    const hasSameFiles = ({ path }: { path: string }): boolean =>
      chartFiles(disk.reread(), path).join('\0') === this.charts.get(path)?.join('\0');
    return (
      inputs.folders.every(hasSameFiles) &&
      this.paths(inputs).every((path) => disk.file(path).isUntouched())
    );
  }

  /** For searching only. Empty if the file cannot be read. */
  text(path: string): string {
    return this.disk.file(path).text;
  }

  /** Whether a file's text matches. The pattern may not have the `g` flag. */
  matches(path: string, pattern: RegExp): boolean {
    return this.matcher(pattern)(path);
  }

  mentions(inputs: Inputs, pattern: RegExp): boolean {
    return this.paths(inputs).some(this.matcher(pattern));
  }

  /** `matches` for one pattern and many files. */
  matcher(pattern: RegExp): (path: string) => boolean {
    const name = `${pattern}`;
    return cached(this.matchers, name, () => {
      const search = this.disk.observer.searcher(pattern, (file) => {
        const test = (): boolean => pattern.test(file.text);
        const isLarge = (file.bytes?.length ?? 0) > LARGE_FILE_BYTES;
        return isLarge ? this.facts.remember(`${name} ${file.digest}`, test) : test();
      });
      return (path) => search(this.disk.absolute(path));
    });
  }

  private listDigests(paths: readonly string[]): string {
    const { disk } = this;
    return paths.map((path) => `${path}\0${disk.file(path).digest}`).join('\0');
  }
}
