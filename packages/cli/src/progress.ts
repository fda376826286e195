import { keepHeapSmall } from '@ws-shared/system';

/** A log gets a line this often, so that a long run does not look stuck. */
const LOG_INTERVAL_MS = 10_000;
/** A shorter run keeps V8's flags as they are, since V8 refuses stored bytecode once one has changed. */
const MANY_BUILDS = 500;

/** Shows how many builds are done: in place on a terminal, else as an occasional line. */
export function buildProgress(): (done: number, total: number) => void {
  let lastLine = performance.now();
  return (done, total) => {
    if (done === MANY_BUILDS) keepHeapSmall();
    const text = `Building units: ${done} of ${total}`;
    if (process.stderr.isTTY) {
      process.stderr.write(`\r\x1b[K${done < total ? text : ''}`);
    } else if (performance.now() - lastLine >= LOG_INTERVAL_MS) {
      lastLine = performance.now();
      process.stderr.write(`${text}\n`);
    }
  };
}
