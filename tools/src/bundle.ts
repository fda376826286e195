import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build, type BuildOptions, type BuildResult, type Plugin } from 'esbuild';
import { licensesOf } from './licenses.js';

const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8')) as { version: string };
const NX_MANIFESTS = 'packages/nx-plugin/manifests';

function filesUnder(folder: string): string[] {
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => resolve(folder, path))
    .filter((path) => fs.statSync(path).isFile());
}

// npm runs this for a consumer too, if a glob such as `libs/*` takes in the submodule.
if (!fs.existsSync('node_modules/@ws-shared')) {
  console.error(`error: ${process.cwd()}: ws-shared cannot be built without its own node_modules
  fix: If npm took the submodule for one of your workspaces, run: npm pkg set 'workspaces[]=!libs/workspace-shared'. Otherwise run "npm install" there.`);
  process.exit(1);
}

/** Names the cache's entries. A version alone would not do: an install from git may be of any commit. */
function sourcesDigest(): string {
  const sources = ['libs', 'packages']
    .flatMap((group) => fs.readdirSync(group).map((name) => join(group, name, 'src')))
    .filter((folder) => fs.existsSync(folder) && !/^libs.test/.test(folder))
    .flatMap(filesUnder);
  const hash = createHash('sha256');
  for (const path of ['package.json', ...sources.sort()]) hash.update(fs.readFileSync(path));
  return hash.digest('hex');
}

const define = {
  WS_SHARED_VERSION: JSON.stringify(version),
  WS_SHARED_BUILD: JSON.stringify(sourcesDigest()),
};
const manifests = filesUnder(NX_MANIFESTS).map((path) => relative(NX_MANIFESTS, path));
// Each generator and executor has a schema of its own name.
const nxEntries = manifests
  .filter((path) => dirname(path) !== '.')
  .map((path) => path.replace(/\.json$/, ''))
  .map((out) => ({ in: `packages/nx-plugin/src/${out}.ts`, out }));

/** A module named `assets.ts` reads files beside it. The bundle holds their text instead. */
const inlineAssets: Plugin = {
  name: 'inline-assets',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]src[\\/].*assets\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: fs
        .readFileSync(path, 'utf8')
        .replace(
          /readFileSync\(new URL\('([^']+)', import\.meta\.url\), 'utf8'\)/g,
          (_, file: string) => JSON.stringify(fs.readFileSync(join(dirname(path), file), 'utf8')),
        ),
    }));
  },
};

const split = { splitting: true, chunkNames: 'chunks/[name]-[hash]' };

function bundle(options: BuildOptions): Promise<BuildResult<{ metafile: true; write: false }>> {
  return build({
    bundle: true,
    plugins: [inlineAssets],
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    minifySyntax: true,
    // Bundled CommonJS dependencies call `require` for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    logLevel: 'warning',
    ...options,
    define: { ...define, ...options.define },
    metafile: true,
    write: false,
  });
}

// Loaded after the check above, and while esbuild works.
const declarations = import('./declarations.js').then((module) => module.libraryDeclarations());
const { compiledChunks } = await import('./bytecode.js');
const program = await bundle({
  entryPoints: ['packages/cli/src/program.ts'],
  outdir: 'dist',
  ...split,
  entryNames: split.chunkNames,
  banner: {},
});
const programChunk = Object.entries(program.metafile.outputs).find(
  ([, { entryPoint }]) => entryPoint === 'packages/cli/src/program.ts',
)?.[0];
const others = await Promise.all([
  bundle({
    entryPoints: ['packages/cli/src/main.ts'],
    outfile: 'dist/cli.js',
    define: {
      WS_SHARED_PROGRAM: JSON.stringify(`./${programChunk}`),
      WS_SHARED_MACHINE: JSON.stringify(process, ['platform', 'arch']),
    },
    banner: {},
  }),
  // Apart from the CLI, whose start-up would pay for the extra chunks.
  bundle({
    entryPoints: [{ in: 'packages/nx-plugin/src/index.ts', out: 'plugin' }, ...nxEntries],
    outdir: 'dist/nx',
    ...split,
  }),
  bundle({ entryPoints: ['packages/library/src/index.ts'], outdir: 'dist/library', ...split }),
  // One file of its own: the image needs no other code, and the CLI loads none of it.
  bundle({ entryPoints: ['packages/webhook/src/main.ts'], outfile: 'dist/webhook.mjs' }),
]);

const files = new Map<string, string | Buffer>([
  ...(await compiledChunks(program.outputFiles, program.metafile)),
  ...others
    .flatMap(({ outputFiles }) => outputFiles)
    .map(({ path, text }) => [path, text] as const),
  ...manifests.map(
    (path) =>
      [resolve('dist/nx', path), fs.readFileSync(join(NX_MANIFESTS, path), 'utf8')] as const,
  ),
  ...(await declarations).map(([name, text]) => [resolve('dist/library', name), text] as const),
  [
    resolve('dist/THIRD_PARTY_LICENSES.txt'),
    licensesOf([program, ...others].flatMap(({ metafile }) => Object.keys(metafile.inputs))),
  ],
]);

// Unchanged files are left alone: `npm pack` builds again, maybe while tests run the CLI.
for (const [path, content] of files) {
  const bytes = Buffer.from(content);
  if (fs.existsSync(path) && fs.readFileSync(path).equals(bytes)) continue;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, bytes, { mode: bytes.toString('utf8', 0, 2) === '#!' ? 0o755 : 0o644 });
}
for (const path of filesUnder('dist')) if (!files.has(path)) fs.rmSync(path);
