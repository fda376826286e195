import { hideSecrets } from '@ws-shared/system/secrets';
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

export function printResult(text: string): void {
  process.stdout.write(withLineEnd(hideSecrets(text)));
}

export function printJson(value: unknown): void {
  printResult(JSON.stringify(value, null, 2));
}

/** Progress, warnings and errors. */
export function printNotice(text: string): void {
  process.stderr.write(withLineEnd(hideSecrets(text)));
}

/** A log gets a line this often, so that a long run does not look stuck. */
const LOG_INTERVAL_MS = 10_000;

/** Shows how many builds are done: in place on a terminal, else as an occasional line. */
export function buildProgress(): (done: number, total: number) => void {
  let lastLine = performance.now();
  return (done, total) => {
    const text = `Building overlays: ${done} of ${total}`;
    if (process.stderr.isTTY) {
      process.stderr.write(`\r\x1b[K${done < total ? text : ''}`);
    } else if (performance.now() - lastLine >= LOG_INTERVAL_MS) {
      lastLine = performance.now();
      printNotice(text);
    }
  };
}
