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
  /** The arguments and all else that was asked, as JSON. */
  asked: string;
  transcript: Transcript;
  hasFailed: boolean;
}

/**
 * Prints a command's last answer again, if the question and all that led to the answer are the same.
 * Only the last is kept, or a script that asks about many URLs would fill the cache.
 */
export async function printOrReplay<Options extends LoadOptions>(
  question: [command: string, ...words: string[]] | undefined,
  paths: readonly string[],
  options: Options,
  print: (options: Options) => Promise<void>,
): Promise<void> {
  // Paths are not observed, since one may be a pipe.
  if (question === undefined || paths.length > 0 || !options.cache) return print(options);
  const [command] = question;
  const colors = [resultColors, noticeColors].map(({ isColorSupported }) => isColorSupported);
  const asked = JSON.stringify([question, options, colors]);
  const memory = new Memory(findRoot(process.cwd()));
  const printed = await memory.recall<Printed>(command);
  if (printed?.asked !== asked) {
    const transcript = await transcribed(() => print({ ...options, memory }));
    memory.keep(command, {
      asked,
      transcript,
      hasFailed: process.exitCode === 1,
    } satisfies Printed);
    return;
  }
  for (const [stream, text] of printed.transcript) {
    (stream === 'result' ? printResult : printNotice)(text);
  }
  if (printed.hasFailed) process.exitCode = 1;
}
