import { findRoot } from '@ws-shared/layout';
import { Memory } from '@ws-shared/workspace/memory';
import {
  noticeColors,
  printNotice,
  printResult,
  resultColors,
  transcribed,
  type Transcript,
} from '../../output.js';
import type { LoadOptions } from './options.js';

interface Printed {
  transcript: Transcript;
  hasFailed: boolean;
}

/** Prints what the same question gave last time, if nothing that led to it has changed. */
export async function printOrReplay<Options extends LoadOptions>(
  question: unknown,
  paths: readonly string[],
  options: Options,
  print: (options: Options) => Promise<void>,
): Promise<void> {
  // Paths are not observed, since one may be a pipe.
  if (question === undefined || paths.length > 0 || !options.cache) return print(options);
  const key = [question, options, resultColors.isColorSupported, noticeColors.isColorSupported];
  const memory = new Memory(findRoot(process.cwd()));
  const printed = await memory.recall<Printed>(key);
  if (printed === undefined) {
    const transcript = await transcribed(() => print({ ...options, memory }));
    memory.keep(key, { transcript, hasFailed: process.exitCode === 1 } satisfies Printed);
    return;
  }
  for (const [stream, text] of printed.transcript) {
    (stream === 'result' ? printResult : printNotice)(text);
  }
  if (printed.hasFailed) process.exitCode = 1;
}
