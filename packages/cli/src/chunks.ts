// The command's code is bundled into chunks, and the build stores V8's bytecode for each. Node 20 has
// no such cache of its own, and compiling would take an eighth of a pull request's run.
import { cached } from '@ws-shared/collections';

// An `import` of one of Node's modules also loads every part that it would otherwise put off.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { basename, join } = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

/** The platform and the processor that the bytecode was made on, filled in by the bundler. */
declare const WS_SHARED_MACHINE: Pick<NodeJS.Process, 'platform' | 'arch'>;

interface Chunk {
  exports: object;
}

type Factory = (chunk: Chunk, require: (name: string) => unknown) => void;

/** The CRC-32 of any bytes that end with their own CRC-32. */
const INTACT = 0x2144df1c;
const CHECKSUM_BYTES = 4;

/** V8 compares only a source's length, so it would run an edited chunk's old code or abort on damage. */
function bytecodeFor(source: Buffer, path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const stored = readFileSync(path);
  return crc32(stored, crc32(source)) === INTACT ? stored.subarray(0, -CHECKSUM_BYTES) : undefined;
}

/** Gives the exports of a chunk by its name. A chunk's text is one function, of the type `Factory`. */
export function chunkLoader(dist: string): (name: string) => unknown {
  const loaded = new Map<string, object>();
  // Bytecode fits only the Node that made it. Any other compiles the chunks as it loads them.
  const { platform, arch } = WS_SHARED_MACHINE;
  const fits = platform === process.platform && arch === process.arch;
  const run = (name: string): object => {
    const filename = join(dist, 'chunks', name);
    const source = readFileSync(filename);
    const bytecode = join(dist, 'bytecode', process.version, name);
    const cachedData = fits ? bytecodeFor(source, bytecode) : undefined;
    const script = new Script(source.toString(), { filename, cachedData });
    const chunk = { exports: {} };
    (script.runInThisContext() as Factory)(chunk, load);
    return chunk.exports;
  };
  const load = (name: string): unknown =>
    name.startsWith('.')
      ? cached(loaded, basename(name), () => run(basename(name)))
      : process.getBuiltinModule(name);
  // The bundler writes this in place of `import()`.
  load.later = (name: string): Promise<unknown> => Promise.resolve(name).then(load);
  return load;
}
