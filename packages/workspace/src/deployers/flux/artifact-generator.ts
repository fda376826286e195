// An ArtifactGenerator makes ExternalArtifacts by copying folders of other sources.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';

/** One copy operation: a folder or file of a source, and where it lies in the artifact. */
interface Copy {
  alias: string;
  from: string;
  to: string;
  /** Whether the operation copies every file unchanged. */
  isPlain: boolean;
}

/** The folder of another source that a path of the artifact is a copy of. */
export interface Original {
  /** The entry of the generator's `sources`. */
  source: unknown;
  path: string;
  /** All that the artifact takes from that source. Missing if it also filters, merges or moves files. */
  copied?: string[];
}

const clean = (path: string): string => posix.resolve('/', path).slice(1) || '.';

function readCopy(operation: unknown): Copy {
  const [, alias = '', pattern = ''] =
    /^@([^/]+)\/?(.*)$/.exec(textAt(operation, 'from') ?? '') ?? [];
  const target = (textAt(operation, 'to') ?? '').replace(/^@artifact/, '');
  const [, folder = pattern, glob] = /^((?:[^*?[{]*\/)?)([^/]*[*?[{].*)$/.exec(pattern) ?? [];
  const from = clean(folder);
  // As with cp, what is copied into a folder keeps its name, unless a pattern takes its contents.
  const keepsName = glob === undefined && (target.endsWith('/') || pattern.endsWith('/'));
  return {
    alias,
    from,
    to: clean(keepsName ? posix.join(target, posix.basename(from)) : target),
    isPlain:
      (glob ?? '**') === '**' &&
      listAt(operation, 'exclude').length === 0 &&
      (textAt(operation, 'strategy') ?? 'Overwrite') === 'Overwrite',
  };
}

export function artifactNamed({ spec }: Resource, name: string): unknown {
  return listAt(spec, 'artifacts').find((artifact) => field(artifact, 'name') === name);
}

/** Undefined if the path is put together from several places, or from none. */
export function findOriginal(
  generator: Resource,
  name: string,
  path: string,
): Original | undefined {
  const copies = listAt(artifactNamed(generator, name), 'copy').map(readCopy);
  const around = copies.findLast(({ to }) => isWithin(path, to));
  const inside = copies.filter(({ to }) => to !== path && isWithin(to, path));
  // A folder that holds nothing but one copied folder builds as that folder does.
  const copy = around ?? (inside.length === 1 ? inside[0] : undefined);
  if (copy === undefined) return undefined;
  const originalOf = (place: string): string =>
    posix.join(copy.from, posix.relative(copy.to, place));
  const keepsLayout = copies.every(
    ({ alias, from, to, isPlain }) => isPlain && alias === copy.alias && originalOf(to) === from,
  );
  return {
    source: listAt(generator, 'spec', 'sources').find((one) => field(one, 'alias') === copy.alias),
    path: around ? originalOf(path) : copy.from,
    copied: keepsLayout ? copies.map(({ from }) => from) : undefined,
  };
}
