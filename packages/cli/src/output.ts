import { fstatSync, writeFileSync } from 'node:fs';
import { formatProblem } from '@ws-shared/problems';
import { inert } from '@ws-shared/reports/terminal';
import { describeCause } from '@ws-shared/system';
import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

function colorsFor(stream: NodeJS.WriteStream): Colors {
  return picocolors.createColors(stream.isTTY === true && !process.env.NO_COLOR);
}

/** Plain unless the stream is a terminal. */
export const resultColors = colorsFor(process.stdout);
export const noticeColors = colorsFor(process.stderr);

function withLineEnd(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

let hasLostOutput = false;

/** A reader such as `head` may close the pipe early. The command still finishes its work. */
function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE' || hasLostOutput) return;
  hasLostOutput = true;
  const { cause, fix } = describeCause(error);
  const problem = { message: `the output could not be written (${cause})`, fix };
  printNotice(`${noticeColors.red('error:')} ${formatProblem(problem)}`);
  // Last of all, because the command goes on and sets an exit code of its own.
  process.once('exit', () => (process.exitCode = 2));
}

process.stdout.on('error', onOutputError);
// There is nowhere left to report a failure of stderr.
process.stderr.on('error', () => undefined);

/** Prints text exactly as it is, for data that passes through. */
export function printRaw(text: string): void {
  try {
    // Node's stream for a file drops the rest of a write that the disk takes only part of.
    if (fstatSync(1).isFile()) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    onOutputError(error as NodeJS.ErrnoException);
  }
}

/** Prints a format that has its own escapes, for another program to read. */
export function printData(text: string): void {
  printRaw(withLineEnd(text));
}

/** Prints text for people, which may quote a stranger's manifest. */
export function printResult(text: string): void {
  printData(inert(text, resultColors.isColorSupported));
}

export function printJson(value: unknown): void {
  printResult(JSON.stringify(value, null, 2));
}

/** The later lines of such a notice are indented, so that a quoted one cannot pass for another notice. */
const LABELLED = /^\S*(?:note|warning|error):/;

/** Warnings and errors. */
export function printNotice(text: string): void {
  const safe = inert(text, noticeColors.isColorSupported);
  process.stderr.write(withLineEnd(LABELLED.test(safe) ? safe.replace(/\n(?=\S)/g, '\n  ') : safe));
}

export function printNote(text: string): void {
  printNotice(`${noticeColors.yellow('note:')} ${text}`);
}
