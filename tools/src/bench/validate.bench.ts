import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { run } from '@ws-shared/system';
import { GO_SETTINGS } from '@ws-shared/workspace';
import type { Benchmark } from './measure.js';
import { REAL_OVERLAYS, repositoryFiles } from './repository/layout.js';
import { times } from './repository/resources.js';
import { seconds, Subject } from './repository/subject.js';
import { warmRows } from './warm.js';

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
  const real = new Subject(repositoryFiles(REAL_OVERLAYS));
  // A cold run on each side of the loop, so that a change in load affects both alike.
  const [first, serial, second] = [real.cold(), serialLoop(real), real.cold()];
  const floor = await buildsAlone(real);
  console.log(
    `     validate: its kustomize builds alone take ${seconds(floor)}, ${(serial / floor).toFixed(2)}×`,
  );
  const cold = (first.milliseconds + second.milliseconds) / 2;
  console.log(
    `     validate: cold ${seconds(cold)}, ${(serial / cold).toFixed(2)}× a serial loop of ${seconds(serial)}`,
  );
  return warmRows('the generated repository', real.repo);
};
