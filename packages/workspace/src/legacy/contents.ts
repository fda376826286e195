import { readFileSync, statSync, type Stats } from 'node:fs';
import { MAX_FILE_BYTES } from '@ws-shared/manifests';
import { Disk } from '../graph/disk.js';
import type { Graph } from '../graph/index.js';
import { cached } from '@ws-shared/collections';
import { digest } from '../cache/store.js';

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'missing';
}

/** A regular file's bytes, unless it is past the limit or may not be read. */
function bytesOf(path: string, stats = statsOf(path)): Buffer | undefined {
  try {
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function chartFiles(disk: Disk, chart: string): string[] {
  return disk.filesUnder(chart).map(({ path, link }) => link ?? path);
}

/** What overlays' inputs hold. A file is read once, however many overlays use it. */
export class Contents {
  private readonly files = new Map<string, { digest: string; stamp: string }>();
  private readonly charts = new Map<string, string[]>();

  constructor(private readonly graph: Graph) {}

  digestOf(folder: string): string {
    const files = this.pathsOf(folder).map((path) => [path, this.file(path).digest]);
    const links = this.graph.inputsOf(folder).links.map(({ link, path }) => [link, path]);
    return digest(JSON.stringify([folder, files, links]));
  }

  /** Whether nothing was touched since `digestOf`, so that a build in between belongs to it. */
  isUntouched(folder: string): boolean {
    const { disk } = this.graph;
    const now = new Disk(disk.root);
    const sameFiles = ({ path }: { path: string }): boolean =>
      chartFiles(now, path).join('\0') === this.charts.get(path)?.join('\0');
    return (
      this.graph.inputsOf(folder).folders.every(sameFiles) &&
      this.pathsOf(folder).every(
        (path) => stampOf(statsOf(disk.absolute(path))) === this.file(path).stamp,
      )
    );
  }

  /** Tells whether an overlay's own files hold a word. One that cannot be searched is taken to. */
  mentions(words: RegExp): (folder: string) => boolean {
    const answers = new Map<string, boolean>();
    const holds = (path: string): boolean => {
      const absolute = this.graph.disk.absolute(path);
      const stats = statsOf(absolute);
      if (!stats?.isFile()) return false;
      const bytes = bytesOf(absolute, stats);
      // A zero byte means an archive or UTF-16.
      return bytes === undefined || bytes.includes(0) || words.test(bytes.toString('latin1'));
    };
    return (folder) =>
      this.pathsOf(folder).some((path) => cached(answers, path, () => holds(path)));
  }

  /** Tells without a build that an overlay's output cannot hold a word. In doubt, it may. */
  mayMention(words: RegExp): (folder: string) => boolean {
    const mentions = this.mentions(words);
    return (folder) => {
      const { remotes, volatile } = this.graph.inputsOf(folder);
      return remotes.length > 0 || volatile !== undefined || mentions(folder);
    };
  }

  private pathsOf(folder: string): string[] {
    const { files, folders } = this.graph.inputsOf(folder);
    return [
      ...files.map(({ path }) => path),
      ...folders.flatMap(({ path }) =>
        cached(this.charts, path, () => chartFiles(this.graph.disk, path)),
      ),
    ];
  }

  private file(path: string): { digest: string; stamp: string } {
    return cached(this.files, path, () => {
      const absolute = this.graph.disk.absolute(path);
      const stats = statsOf(absolute);
      const bytes = bytesOf(absolute, stats);
      const stamp = stampOf(stats);
      return { digest: bytes ? digest(bytes) : stats?.isDirectory() ? 'folder' : stamp, stamp };
    });
  }
}
