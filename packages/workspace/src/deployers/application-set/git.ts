import { posix } from 'node:path';
import { field, isRecord, listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import picomatch from 'picomatch';
import { fixedPart, type ReaderContext } from '../reader.js';
import {
  flatten,
  InvalidApplicationSet,
  normalizeName,
  UnknownResult,
  type Expansion,
  type Parameters,
} from './expansion.js';

const PLAIN_GLOB = { dot: true, nobrace: true, noext: true, nonegate: true };

type Matcher = (pattern: string) => (path: string) => boolean;

/** Go's `path.Match`: no wildcard crosses a slash, and the pattern is taken as it is written. */
const matchDirectory: Matcher = (pattern) =>
  /^\.?\/|\/$/.test(pattern)
    ? () => false
    : picomatch(pattern.replace(/\*+/g, '*'), { ...PLAIN_GLOB, noglobstar: true });

/** A git pathspec: `*` crosses slashes, and a folder stands for all that is in it. */
const matchPathspec: Matcher = (pattern) => {
  const path = posix.normalize(pattern).replace(/\/$/, '');
  // With another character for the slash, the library has no reason to stop at one.
  const flat = (text: string): string => text.replaceAll('/', '\u001f');
  const matches = picomatch(flat(path).replace(/\*+/g, '*'), PLAIN_GLOB);
  return (file) => path === '.' || file.startsWith(`${path}/`) || matches(flat(file));
};

const matchNewGlob: Matcher = (pattern) => picomatch(posix.normalize(pattern), { dot: true });

function fileMatcher(context: ReaderContext): Promise<Matcher> | Matcher {
  const settings = context.find('ConfigMap', undefined, 'argocd-cmd-params-cm');
  if (settings === undefined) return matchPathspec;
  const key = 'applicationsetcontroller.enable.new.git.file.globbing';
  return context
    .whole(settings)
    .then((whole) => (String(field(whole, 'data', key)) === 'true' ? matchNewGlob : matchPathspec));
}

function foldersHolding(file: string): string[] {
  const segments = file.split('/').slice(0, -1);
  const hidden = segments.findIndex((segment) => segment.startsWith('.'));
  const visible = hidden < 0 ? segments : segments.slice(0, hidden);
  return visible.map((_, index) => visible.slice(0, index + 1).join('/'));
}

function pathParameters(
  spec: unknown,
  { isGoTemplate }: Expansion,
  path: string,
  filename?: string,
): Parameters {
  const basename = posix.basename(path);
  const names = {
    basename,
    basenameNormalized: normalizeName(basename),
    ...(filename !== undefined && { filename, filenameNormalized: normalizeName(filename) }),
  };
  const segments = path.split('/');
  const prefix = textAt(spec, 'pathParamPrefix');
  if (isGoTemplate) {
    const parameters = { path: { path, segments, ...names } };
    return prefix === undefined ? parameters : { [prefix]: parameters };
  }
  const name = prefix === undefined ? 'path' : `${prefix}.path`;
  return {
    [name]: path,
    ...flatten(names, `${name}.`),
    ...Object.fromEntries(segments.map((segment, index) => [`${name}[${index}]`, segment])),
  };
}

/** A file holds the parameters of one Application, or a list of them. */
function readParameters(file: string, context: ReaderContext): Parameters[] {
  const text = context.readText(file);
  if (text === undefined) {
    throw new Refusal({
      file,
      message: 'is a symbolic link to nothing',
      fix: 'Mend or remove it.',
    });
  }
  const sets = [parseYaml(text, file, 'last-key-wins')[0] ?? {}].flat();
  if (sets.every(isRecord)) return sets;
  throw new InvalidApplicationSet(`${file} holds neither a map nor a list of maps`);
}

export async function gitParameters(spec: unknown, expansion: Expansion): Promise<Parameters[]> {
  const { context, isGoTemplate } = expansion;
  const isByDirectory = listAt(spec, 'directories').length > 0;
  const items = listAt(spec, isByDirectory ? 'directories' : 'files');
  if (items.length === 0) {
    throw new InvalidApplicationSet('its git generator has neither directories nor files');
  }
  const patterns = (exclude: boolean): string[] =>
    items.flatMap((item) =>
      (field(item, 'exclude') === true) === exclude ? (textAt(item, 'path') ?? []) : [],
    );
  const starts = [...new Set(patterns(false).map(fixedPart))].filter(
    (start) => !/^\.\.(?:\/|$)/.test(start),
  );
  const url = textAt(spec, 'repoURL') ?? '';
  const root = context.repository(url, starts);
  if (root === undefined) throw new UnknownResult(`its git generator reads ${printable(url)}`);

  const files = starts
    .map((start) => posix.join(root, start))
    .flatMap((start) => (context.typeOf(start) === 'file' ? start : context.filesUnder(start)))
    .map((file) => (root === '.' ? file : file.slice(root.length + 1)));
  const matcher = isByDirectory ? matchDirectory : await fileMatcher(context);
  const [included, excluded] = [patterns(false).map(matcher), patterns(true).map(matcher)];
  const paths = [...new Set(isByDirectory ? files.flatMap(foldersHolding) : files)]
    .filter((path) => included.some((one) => one(path)) && !excluded.some((one) => one(path)))
    .sort();

  if (isByDirectory) return paths.map((path) => pathParameters(spec, expansion, path));
  return paths.flatMap((path) =>
    readParameters(posix.join(root, path), context).map((set) => ({
      ...(isGoTemplate ? set : flatten(set)),
      ...pathParameters(spec, expansion, posix.dirname(path), posix.basename(path)),
    })),
  );
}
