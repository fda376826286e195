import { CONFIG_FILE, SUBMODULE_PATH } from '@ws-shared/layout';
import { field, listAt } from '@ws-shared/manifests';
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

/** Nx must see the submodule's folder, or a pin would affect nothing, but not the projects in it. */
function hideSharedProjects(draft: Draft): void {
  const pattern = `${SUBMODULE_PATH}/*`;
  const text = draft.read('.nxignore') ?? '';
  const wholeFolder = new RegExp(`^/?${SUBMODULE_PATH}/?(?=[ \\t]*$)`, 'gm');
  const narrowed = text.replace(wholeFolder, pattern);
  if (narrowed !== text) {
    draft.note(`.nxignore hid ${SUBMODULE_PATH} itself, which gives stale cache hits after a pin`);
  }
  const isListed = narrowed.split('\n').some((line) => line.trim().replace(/^\//, '') === pattern);
  const lineEnd = detectLineEnd(text);
  const opening = text === '' || text.endsWith('\n') ? '' : lineEnd;
  draft.write('.nxignore', isListed ? narrowed : `${text}${opening}${pattern}${lineEnd}`);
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

function prepare(tree: FileTree): Draft {
  const draft = new Draft(tree);
  ensureConfigFile(draft);
  if (draft.isFile(NX_JSON)) hideSharedProjects(draft);
  excludeFromNpmWorkspaces(draft);
  return draft;
}

/** What a repository needs beside the submodule. */
export function planWorkspace(tree: FileTree): Plan {
  return prepare(tree).plan();
}

/** The same, and the Nx plugin and sync generator in `nx.json`. */
export function planInit(tree: FileTree): Plan {
  const draft = prepare(tree);
  if (!draft.isFile(NX_JSON)) {
    draft.note('there is no nx.json, so the Nx plugin was not registered');
    return draft.plan();
  }
  // What is added to an empty file would be YAML.
  if (readValue(draft, NX_JSON) === null) draft.write(NX_JSON, `${draft.read(NX_JSON)}{}\n`);
  const plugins = listAt(readValue(draft, NX_JSON), 'plugins');
  if (!plugins.some((plugin) => field(plugin, 'plugin') === PLUGIN)) {
    appendIn(draft, NX_JSON, ['plugins'], PLUGIN);
  }
  appendIn(draft, NX_JSON, ['sync', 'globalGenerators'], SYNC_GENERATOR);
  return draft.plan();
}
