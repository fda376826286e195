import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { run } from '@ws-shared/system';
import { GO_SETTINGS } from '@ws-shared/workspace';
import { compare, median, type Benchmark, type Result } from './measure.js';
import { REAL_OVERLAYS } from './repository/layout.js';
import { times } from './repository/resources.js';
import { seconds, Subject } from './repository/subject.js';

function serialLoop({ repo, overlays, kustomizations, report }: Subject): number {
  const start = performance.now();
  const builds = overlays.map((folder) =>
    spawnSync('kustomize', ['build', folder], { cwd: repo, encoding: 'utf8', maxBuffer: Infinity }),
  );
  const milliseconds = performance.now() - start;
  const broken = builds.filter(({ status }) => status !== 0).length;
  if (broken !== report.overlays.filter(({ built }) => !built).length) {
    throw new Error(`kustomize failed on ${broken} overlays, and validate on another number`);
  }
  const text = builds.map(({ stdout }) => stdout).join('---\n');
  const shape = [
    `${kustomizations} kustomizations`,
    `${overlays.length} overlays`,
    `${broken} broken`,
    `${report.overlays.filter(({ undeployed }) => undeployed).length} undeployed`,
    `${report.overlays.length} units`,
    `${report.findings.length} findings`,
    `${text.match(/^kind: /gm)?.length} resources`,
    `${(text.length / 1e6).toFixed(1)} MB`,
  ];
  console.log(`     validate: ${shape.join(', ')}`);
  return milliseconds;
}

/** No cold run can be quicker than its builds alone. */
async function buildsAlone({ repo, overlays }: Subject): Promise<number> {
  const start = performance.now();
  const waiting = overlays.values();
  const work = async (): Promise<void> => {
    for (const folder of waiting) {
      await run('kustomize', ['build', folder], { cwd: repo, env: GO_SETTINGS });
    }
  };
  await Promise.all(times(availableParallelism(), work));
  return performance.now() - start;
}

export const benchmark: Benchmark = async () => {
  const real = new Subject(REAL_OVERLAYS);
  // A cold run on each side of the loop, so that a change in load affects both alike.
  const [first, serial, second] = [real.cold(), serialLoop(real), real.cold()];
  const floor = await buildsAlone(real);
  console.log(
    `     validate: its kustomize builds alone take ${seconds(floor)}, ${(serial / floor).toFixed(2)}×`,
  );
  const [unchanged, route] = compare(
    21,
    () => real.unchanged().milliseconds,
    () => real.route('').milliseconds,
  );
  const newRoute = median(times(7, (index) => real.route(`new-${index}`).milliseconds));
  const [newImage, movedRoute] = compare(
    11,
    () => real.newImage().milliseconds,
    () => real.movedRoute().milliseconds,
  );
  const faster = (name: string, milliseconds: number, atLeast: number): Result => ({
    name: `validate ${name}, against a serial kustomize loop`,
    detail: `${seconds(milliseconds)} against ${seconds(serial)}`,
    value: serial / milliseconds,
    unit: '×',
    target: { atLeast },
  });
  const noSlower = (name: string, milliseconds: number): Result => ({
    name: `a warm route, ${name}, against an unchanged validate`,
    detail: `${seconds(milliseconds)} against ${seconds(unchanged)}`,
    value: milliseconds / unchanged,
    unit: '×',
    target: { atMost: 1 },
  });
  return [
    faster('cold', (first.milliseconds + second.milliseconds) / 2, 2.5),
    faster('unchanged', unchanged, 100),
    faster('after an edit of an image', newImage, 50),
    faster('after an edit of a route in both clusters', movedRoute, 50),
    noSlower('asked again', route),
    noSlower('not asked before', newRoute),
  ];
};
