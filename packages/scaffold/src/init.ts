import { CONFIG_FILE, SUBMODULE_PATH } from '@ws-shared/layout';
import { field, listAt } from '@ws-shared/manifests';
import { askGit } from '@ws-shared/system/git';
import picomatch from 'picomatch';
import { Draft, type FileTree, type Plan } from './files/index.js';
import { appendIn, detectLineEnd, readValue } from './yaml/index.js';

const NX_JSON = 'nx.json';
const PLUGIN = 'ws-shared/plugin';
const SYNC_GENERATOR = 'ws-shared:sync';

const STARTER_CONFIG = `# yaml-language-server: $schema=${SUBMODULE_PATH}/schemas/ws-shared.schema.json
# The environment "local" (127.0.0.1.nip.io, no TLS) is built in. To add another:
#   ws-shared add environment lab --domain lab.local.example.com
version: 1
`;

export function ensureConfigFile(draft: Draft): void {
  if (!draft.isFile(CONFIG_FILE)) draft.write(CONFIG_FILE, STARTER_CONFIG);
}

/** Adds a line to a file such as `.gitignore`, unless it is there, with or without outer slashes. */
function ignoreIn(draft: Draft, file: string, pattern: string): void {
  const text = draft.read(file) ?? '';
  if (text.split('\n').some((line) => line.trim().replace(/^\/|\/$/g, '') === pattern)) return;
  const lineEnd = detectLineEnd(text);
  const opening = text === '' || text.endsWith('\n') ? '' : lineEnd;
  draft.write(file, `${text}${opening}${pattern}${lineEnd}`);
}

/** Nx must see the submodule's folder, or a pin would affect nothing, but not the projects in it. */
function hideSharedProjects(draft: Draft): void {
  const pattern = `${SUBMODULE_PATH}/*`;
  const text = draft.read('.nxignore') ?? '';
  const wholeFolder = new RegExp(`^/?${SUBMODULE_PATH}/?(?=[ \\t]*$)`, 'gm');
  const narrowed = text.replace(wholeFolder, pattern);
  if (narrowed !== text) {
    draft.note(`.nxignore hid ${SUBMODULE_PATH} itself, which gives stale cache hits after a pin`);
  }
  draft.write('.nxignore', narrowed);
  ignoreIn(draft, '.nxignore', pattern);
}

/** A glob such as `libs/*` would make npm install the submodule as one of the consumer's packages. */
function excludeFromNpmWorkspaces(draft: Draft): void {
  const manifest = readValue(draft, 'package.json');
  const path = listAt(manifest, 'workspaces').length ? ['workspaces'] : ['workspaces', 'packages'];
  const globs = listAt(manifest, ...path).map((glob) => String(glob).replace(/\/+$/, ''));
  const patterns = globs.filter((glob) => glob.includes('*') && !glob.startsWith('!'));
  const takesIn = (folder: string): boolean => picomatch.isMatch(folder, patterns);
  if (takesIn(SUBMODULE_PATH)) appendIn(draft, 'package.json', path, `!${SUBMODULE_PATH}`);
  if (takesIn(`${SUBMODULE_PATH}/packages/cli`)) {
    appendIn(draft, 'package.json', path, `!${SUBMODULE_PATH}/**`);
  }
}

function prepare(draft: Draft): void {
  ensureConfigFile(draft);
  if (draft.isFile(NX_JSON)) hideSharedProjects(draft);
  excludeFromNpmWorkspaces(draft);
}

/** What a repository needs beside the submodule. */
export function planWorkspace(tree: FileTree): Plan {
  const draft = new Draft(tree);
  prepare(draft);
  return draft.plan();
}

/** The branch that changes are merged into. Nx would take it to be `main`. */
export async function findDefaultBase(root: string): Promise<string | undefined> {
  const usual = ['for-each-ref', '--count=1', '--format=%(refname:short)'];
  return (
    (await askGit(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')) ||
    (await askGit(root, ...usual, 'refs/heads/main', 'refs/heads/master')) ||
    (await askGit(root, 'branch', '--show-current')) ||
    undefined
  );
}

function startNx(draft: Draft, defaultBase: string): void {
  draft.write(NX_JSON, `${JSON.stringify({ defaultBase, analytics: false }, null, 2)}\n`);
  // Nx's own files and the built manifests would otherwise count as part of every change.
  for (const folder of ['.nx', 'dist/manifests']) ignoreIn(draft, '.gitignore', folder);
}

/** What `planWorkspace` writes, and an `nx.json` with the plugin and the sync generator. */
export function planInit(tree: FileTree, defaultBase = 'main'): Plan {
  const draft = new Draft(tree);
  if (!draft.isFile(NX_JSON)) startNx(draft, defaultBase);
  prepare(draft);
  // What is added to an empty file would be YAML.
  if (readValue(draft, NX_JSON) === null) draft.write(NX_JSON, `${draft.read(NX_JSON)}{}\n`);
  const plugins = listAt(readValue(draft, NX_JSON), 'plugins');
  if (!plugins.some((plugin) => field(plugin, 'plugin') === PLUGIN)) {
    appendIn(draft, NX_JSON, ['plugins'], PLUGIN);
  }
  appendIn(draft, NX_JSON, ['sync', 'globalGenerators'], SYNC_GENERATOR);
  if (!draft.isFile('node_modules/nx/package.json')) {
    draft.note('Nx is not installed here: before you use it, run "npm install --save-dev nx"');
  }
  return draft.plan();
}
