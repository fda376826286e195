// Runs the bundled CLI in one process, stopping it at each of its file operations in turn.
// Usage: node faults.mjs <cli> <repository> <results> <args...>
//
// A kill leaves the files just as they are, so the repository is copied before each operation of
// one run: results/kill-N. For an error the command is run anew on a copy, in which operation N
// fails (results/error-N), or N and every later one that needs room on the disk (results/full-N).
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [cli, repository, results, ...args] = process.argv.slice(2);
const NEEDS_ROOM = ['writeFileSync', 'mkdirSync', 'linkSync', 'renameSync', 'cpSync'];
const OTHERS = ['chmodSync', 'unlinkSync', 'rmSync', 'rmdirSync'];

let before = () => undefined;
let isInside = false;

function unwatched(task) {
  const wasInside = isInside;
  isInside = true;
  try {
    return task();
  } finally {
    isInside = wasInside;
  }
}

for (const name of [...NEEDS_ROOM, ...OTHERS]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const isWatched =
      !isInside &&
      typeof path === 'string' &&
      resolve(path).startsWith(process.cwd()) &&
      !path.includes('ws-shared/cache');
    if (isWatched) unwatched(() => before(name));
    return unwatched(() => real(path, ...rest));
  };
}
syncBuiltinESMExports();

const copy = (from, name) =>
  unwatched(() => fs.cpSync(from, join(results, name), { recursive: true }));

const outcomes = {};
async function run(name, onOperation) {
  let count = 0;
  let stderr = '';
  copy(repository, name);
  process.chdir(join(results, name));
  process.stderr.write = (text) => Boolean((stderr += text));
  process.argv.splice(2, Infinity, ...args);
  process.exitCode = 0;
  before = (operation) => onOperation(count++, operation);
  try {
    // Only the entry point is loaded anew.
    await import(`${pathToFileURL(cli)}?${name}`);
  } catch (error) {
    stderr += error.stack;
    process.exitCode = 99;
  }
  before = () => undefined;
  outcomes[name] = { exitCode: process.exitCode, stderr };
  return count;
}

function fail(syscall) {
  throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall });
}

const total = await run('new', (index) => copy('.', `kill-${index}`));
for (let stop = 0; stop < total; stop++) {
  // Each operation fails once; every fourth is also where the disk fills up for good.
  await run(`error-${stop}`, (index, name) => index === stop && fail(name));
  if (stop % 4 !== 0) continue;
  await run(
    `full-${stop}`,
    (index, name) => index >= stop && NEEDS_ROOM.includes(name) && fail(name),
  );
}
fs.writeFileSync(join(results, 'outcomes.json'), JSON.stringify(outcomes));
process.exitCode = 0;
