// The command's code is bundled into chunks, and the build stores V8's bytecode for each. Node 20 has
// no such cache of its own, and compiling would take a quarter of a pull request's run.
import { cached } from '@ws-shared/collections';

// An `import` of one of Node's modules also loads every part that it would otherwise put off.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { basename, join } = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');

/** The platform and the processor that the bytecode was made on, filled in by the bundler. */
declare const WS_SHARED_MACHINE: Pick<NodeJS.Process, 'platform' | 'arch'>;

interface Chunk {
  exports: object;
}

type Factory = (chunk: Chunk, require: (name: string) => unknown) => void;

/** Gives the exports of a chunk by its name. A chunk's text is one function, of the type `Factory`. */
export function chunkLoader(dist: string): (name: string) => unknown {
  const loaded = new Map<string, object>();
  // Bytecode fits only the Node that made it. Any other compiles the chunks as it loads them.
  const { platform, arch } = WS_SHARED_MACHINE;
  const fits = platform === process.platform && arch === process.arch;
  const run = (name: string): object => {
    const [filename, bytecode] = [
      join(dist, 'chunks', name),
      join(dist, 'bytecode', process.version, name),
    ];
    const cachedData = fits && existsSync(bytecode) ? readFileSync(bytecode) : undefined;
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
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
