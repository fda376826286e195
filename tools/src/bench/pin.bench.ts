import { cliPath, copyWorld, createWorld, pinnedCommit, release } from '@ws-shared/testkit';
import { median, timeProgram, type Benchmark } from './measure.js';

const ROUNDS = 21;
const SUBMODULE = 'libs/workspace-shared';

function plainGit(root: string, tag: string): number {
  const steps = [
    ['-C', SUBMODULE, 'fetch', '--tags', 'origin'],
    ['-C', SUBMODULE, 'checkout', tag],
    ['add', SUBMODULE],
    ['commit', '--message', `Pin ${tag}`],
  ];
  return steps.reduce((total, args) => total + timeProgram('git', args, { cwd: root }), 0);
}

/** In each round a new release is fetched and pinned, once by us and once by hand. */
export const benchmark: Benchmark = () => {
  const ours = createWorld();
  const theirs = copyWorld(ours);
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const version = `1.${round + 1}.0`;
    const commit = release(ours, version);
    release(theirs, version);
    const args = [cliPath, 'pin', '--no-validate', `v${version}`];
    const pin = timeProgram(process.execPath, args, { cwd: ours.root });
    if (pinnedCommit(ours.root) !== commit) throw new Error(`v${version} was not pinned`);
    const git = plainGit(theirs.root, `v${version}`);
    return { pin, git, node: timeProgram(process.execPath, ['-e', '0']) };
  });
  const typical = (key: 'pin' | 'git' | 'node'): number => median(rounds.map((r) => r[key]));
  const [pin, git, node] = [typical('pin'), typical('git'), typical('node')];
  return [
    {
      name: "pin --no-validate against the sum of plain git and Node's start-up",
      detail: `${pin.toFixed(0)} ms; git ${git.toFixed(0)} ms; node -e 0 ${node.toFixed(0)} ms`,
      value: pin / (git + node),
      unit: '×',
      target: { atMost: 3 },
    },
  ];
};
