// Turns the command's chunks into what the CLI's `chunkLoader` runs.
import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { transform, type Metafile, type OutputFile } from 'esbuild';

/** These are most of the bundle, and checking a change runs little of them. */
const SELDOM_RUN =
  /@kubernetes-models\/(?!base|validate)|@peculiar|@clack|re2js|packages\/scaffold/;

/** A chunk ends with one statement that exports all, followed by its licences' comments. */
const LAST_EXPORT = /export\{([\w$, ]*)\};(?=\n(?:$|\/\*!))/;

/** esbuild's own CommonJS would put a getter before each export, which slows every call between chunks. */
function forLoader(chunk: string): string {
  const fields = (names: string): string => names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1');
  return chunk
    .replaceAll('import("./', 'require.later("./')
    .replace(LAST_EXPORT, (_, names: string) => `module.exports={${fields(names)}};`);
}

function bytecodeOf(text: string, isSeldomRun: boolean): Buffer {
  // V8 would otherwise compile a function only when it is first called.
  if (!isSeldomRun) setFlagsFromString('--no-lazy');
  const script = new Script(text);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

const CHECKSUM_BYTES = 4;

/** The loader takes bytecode only if it ends with the CRC-32 of its script and itself. */
function withChecksum(script: string, bytecode: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode, crc32(script)));
  return Buffer.concat([bytecode, checksum]);
}

/** Each chunk as a script, and its bytecode. */
export async function compiledChunks(
  chunks: readonly OutputFile[],
  { outputs }: Metafile,
): Promise<[path: string, content: string | Buffer][]> {
  const compiled = chunks.map(async ({ path, text }): ReturnType<typeof compiledChunks> => {
    const { code } = await transform(forLoader(text), {
      format: 'cjs',
      minifyWhitespace: true,
    });
    const [name, script] = [basename(path), `(function(module,require){"use strict";${code}})`];
    const inputs = Object.keys(outputs[`dist/chunks/${name}`]?.inputs ?? {});
    const isSeldomRun = inputs.some((input) => SELDOM_RUN.test(input));
    const place = resolve('dist/bytecode', process.version, name);
    // Bytecode differs from one compilation to the next, so that of an unchanged chunk is kept.
    const old = existsSync(place) ? readFileSync(place) : undefined;
    const isKept = old?.equals(withChecksum(script, old.subarray(0, -CHECKSUM_BYTES)));
    return [
      [path, script],
      [place, old && isKept ? old : withChecksum(script, bytecodeOf(script, isSeldomRun))],
    ];
  });
  return (await Promise.all(compiled)).flat();
}
